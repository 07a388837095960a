import type { Backstory } from '../../api/backstory.js';
import {
  commandNamed,
  flagsOf,
  usageOf,
  wordsOf,
  type AnyCommand,
  type Flag,
} from '../definition.js';

interface Candidate {
  value: string;
  description: string;
}

const RECENT_SESSIONS = 200;
/** Teammates choose their ids, and a shell would run other characters. */
const SAFE_IN_A_SHELL = /^\w[\w.-]*$/;

const READERS = {
  async sessions(backstory: Backstory) {
    const records = await backstory.query({ recent: RECENT_SESSIONS });
    return records.map(({ id, intent }) => ({ id, text: intent }));
  },
  learnings: async (backstory: Backstory) => (await backstory.memory()).learnings.all(),
  work: async (backstory: Backstory) => (await backstory.memory()).ledger.list({ all: true }),
};

/** The ids that a repository holds, each with what it is about. */
async function storedNames(kind: keyof typeof READERS, directory: string): Promise<Candidate[]> {
  const backstory = await (await import('../../api/backstory.js')).openBackstory(directory);
  try {
    return (await READERS[kind](backstory))
      .filter(({ id }) => SAFE_IN_A_SHELL.test(id))
      .map(({ id, text }) => ({ value: id, description: text }));
  } finally {
    backstory.close();
  }
}

/** A description such as "Of this risk: low, medium or high" lists a flag's values. */
const LISTED_VALUES = /(?:^|: )([a-z-]+(?:, [a-z-]+)* or [a-z-]+)$/;
/** And an operand such as `<bash|zsh|fish>` lists its own. */
const LISTED_OPERANDS = /[<[](\w+(?:\|\w+){2,})[>\]]$/;

/** What may stand for the last of `typed`, the words after the program's name. */
export async function candidatesFor(
  typed: readonly string[],
  commands: readonly AnyCommand[],
): Promise<Candidate[]> {
  const current = typed.at(-1) ?? '';
  const all = await everyCandidate(typed.slice(0, -1), current, commands);
  return all.filter(({ value }) => value.startsWith(current));
}

async function everyCandidate(
  before: readonly string[],
  current: string,
  commands: readonly AnyCommand[],
): Promise<Candidate[]> {
  if (before.at(-1) === '-C') return [];
  const directory = before.findLast((_, position) => before[position - 1] === '-C') ?? '.';
  const words = before[0] === '-C' ? before.slice(2) : before;
  if (words[0] === 'help') return nextWords(words.slice(1), commands);

  const command = commandNamed(words, commands);
  if (!command) return nextWords(words, commands);
  const flags = flagsOf(command);
  const awaited = flags.find((flag) => flag.takesValue && flag.names.includes(words.at(-1) ?? ''));
  if (awaited) return flagValues(awaited, directory);
  if (current.startsWith('-')) {
    return flags.flatMap(({ names, description }) =>
      names.map((value) => ({ value, description })),
    );
  }
  return [...nextWords(words, commands), ...(await operands(command, directory))];
}

function nextWords(words: readonly string[], commands: readonly AnyCommand[]): Candidate[] {
  const found = new Map<string, string>();
  for (const command of commands.filter(({ usage }) => usage)) {
    const name = wordsOf(command);
    const next = name[words.length];
    if (!next || words.some((word, position) => word !== name[position])) continue;
    if (name.length === words.length + 1) found.set(next, command.usage?.description ?? '');
    else if (!found.has(next)) found.set(next, '');
  }
  return [...found].map(([value, description]) => ({ value, description }));
}

async function flagValues({ names, description }: Flag, directory: string): Promise<Candidate[]> {
  const listed = LISTED_VALUES.exec(description)?.[1];
  if (listed) return plain(listed.split(/, | or /));
  if (names.includes('--session')) return storedNames('sessions', directory);
  if (names.includes('--parent')) return storedNames('work', directory);
  if (names.includes('--type')) {
    return plain((await import('../../analysis/summary/schema.js')).SESSION_TYPES);
  }
  if (names.includes('--agent')) {
    const { ADAPTERS } = await import('../../agents/registry.js');
    return ADAPTERS.map(({ name, setup }) => ({ value: name, description: setup.title }));
  }
  return [];
}

async function operands(command: AnyCommand, directory: string): Promise<Candidate[]> {
  const usage = usageOf(command);
  const listed = LISTED_OPERANDS.exec(usage)?.[1];
  if (listed) return plain(listed.split('|'));
  if (!/[<[]id\b/.test(usage)) return [];
  const [family] = wordsOf(command);
  if (family === 'learn') return storedNames('learnings', directory);
  return storedNames(family === 'work' ? 'work' : 'sessions', directory);
}

function plain(values: readonly string[]): Candidate[] {
  return values.map((value) => ({ value, description: '' }));
}
