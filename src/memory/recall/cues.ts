/** Finds the plain lessons that a command or an edit calls for, by what it shares with their text. */
import { termsOf } from '../../base/terms.js';
import { baseName } from '../../base/text.js';
import type { Match } from './select.js';
import { RecallTable } from './table.js';

/** How much each thing in a call says about it. */
type Cues = Map<string, number>;

const ROLES = {
  verb: 1,
  flag: 1.3,
  operand: 0.6,
  quoted: 0.5,
  routine: 0.4,
  file: 1,
  folder: 1,
  above: 0.3,
};
const ENOUGH = 0.8;
/** Among more notes, more share a word by chance. */
const USUAL_NOTES = 30;
const MORE_PER_DOUBLING = 0.1;
const SHARE_OF_BEST = 0.7;
const MOST_MATCHES = 2;
const WORDS_READ = 40;
const LONGEST_WORD = 200;
const VERB = /^[a-z][\w:-]*$/;
/** Every session runs these all day. */
const ROUTINE = /^(?:test|lint|build|fmt|format|check|typecheck)$/;
/** A variable or a port. */
const TELLING_OPERAND = /^(?:[A-Z][A-Z\d_]{2,}=|\d{4,5}$)/;
const SOURCE_FOLDER = /^(?:src|lib|app|apps|packages|pkg|internal|main|utils?)$/;
const FILLERS = ['run', 'exec', '--'];

export function literalCue(word: string): string {
  return `=${word.toLowerCase().replace(/=.*|^\.\/|\/$/g, '')}`;
}

/** A term among a lesson's first, which say what it is about. */
export function subjectCue(term: string): string {
  return `about ${term}`;
}

/** Each two neighbours among a command's first words, such as "git push". */
export function phraseCues(words: readonly string[]): string[] {
  const verbs = words
    .filter((word) => !word.startsWith('-'))
    .map(baseName)
    .filter((word) => VERB.test(word) && !FILLERS.includes(word))
    .slice(0, 4);
  return verbs
    .slice(1)
    .map((verb, position) => `${verbs[position] ?? ''} ${verb.replace(/:.*/, '')}`);
}

/** `calls` are the words of each simple command. */
export function matchesForCalls(
  table: RecallTable,
  calls: readonly (readonly string[])[],
): Match[] {
  const cues: Cues = new Map();
  let room = WORDS_READ;
  for (const call of calls) {
    const words = call.slice(0, Math.max(0, room)).map((word) => word.slice(0, LONGEST_WORD));
    room -= words.length;
    for (const phrase of phraseCues(words)) cues.set(phrase, ROLES.verb);
    for (const [position, word] of words.entries())
      addWord(cues, word, position === 0 ? baseName(word) : undefined, words[0]);
  }
  return best(table, cues, 'names what the command does');
}

function addWord(cues: Cues, word: string, asProgram: string | undefined, program = ''): void {
  if (asProgram !== undefined) add(cues, termsOf(asProgram), ROLES.verb);
  else if (/\s/.test(word)) {
    // The message of a commit or a pull request says what was done, and does nothing.
    if (program !== 'git' && program !== 'gh') add(cues, termsOf(word), ROLES.quoted);
  } else if (word.startsWith('-')) {
    add(cues, [literalCue(word)], ROLES.verb);
    add(cues, word === '-f' ? termsOf('force') : [], ROLES.operand);
    add(cues, word.length > 2 ? termsOf(word.replace(/=.*/, '')) : [], ROLES.flag);
    add(cues, termsOf(word.split('=')[1] ?? ''), ROLES.operand);
  } else if (ROUTINE.test(word)) add(cues, termsOf(word), ROLES.routine);
  else if (VERB.test(word) || TELLING_OPERAND.test(word)) add(cues, termsOf(word), ROLES.verb);
  else {
    const path = word.replace(/\/\.*$/, '');
    add(cues, [literalCue(path), literalCue(baseName(path))], ROLES.verb);
    add(cues, termsOf(baseName(path)), ROLES.operand);
  }
}

export function matchesForEdit(table: RecallTable, path: string): Match[] {
  const cues: Cues = new Map();
  const [file = '', folder = '', ...above] = path
    .split('/')
    .filter((name) => !SOURCE_FOLDER.test(name))
    .reverse();
  const name = file.replace(/(?<=.)\.\w+$/, '');
  add(cues, termsOf(above.join(' ')), ROLES.above);
  add(cues, termsOf(folder), ROLES.folder);
  add(cues, termsOf(name), ROLES.file);
  add(cues, termsOf(`${folder} ${name}`).map(subjectCue), ROLES.file);
  return best(table, cues, `names what ${path} is about`);
}

/** By the identifiers in the text that is about to be written. */
export function matchesForContent(table: RecallTable, content: string): Match[] {
  return (table.get('identifiers') ?? [])
    .filter(([, name]) => content.includes(name))
    .slice(0, MOST_MATCHES)
    .map(([note, name]) => ({ note, score: 1, why: `names ${name}` }));
}

function add(cues: Cues, keys: readonly string[], role: number): void {
  for (const key of keys) cues.set(key, Math.max(role, cues.get(key) ?? 0));
}

function best(table: RecallTable, cues: Cues, why: string): Match[] {
  const scores = new Map<number, number>();
  for (const [cue, role] of cues) {
    for (const [note, weight] of table.get(`cue ${cue}`) ?? []) {
      scores.set(note, (scores.get(note) ?? 0) + role * weight);
    }
  }
  const doublings = Math.log2(Math.max(1, table.about.notes / USUAL_NOTES));
  const least = Math.max(
    ENOUGH + MORE_PER_DOUBLING * doublings,
    Math.max(...scores.values()) * SHARE_OF_BEST,
  );
  return [...scores]
    .filter(([, score]) => score >= least)
    .sort(([a, first], [b, second]) => second - first || a - b)
    .slice(0, MOST_MATCHES)
    .map(([note, score]) => ({ note, score, why }));
}
