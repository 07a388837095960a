/** Makefiles and justfiles: a heading with prerequisites, and indented commands. */

/** The shell commands of each task, its prerequisites first. The default task has an empty name. */
export type Tasks = Map<string, string[]>;

const MAKE_VARIABLE = /^(?:export )?(\w+)[ \t]*(?::{1,2}|\?)?=(.*)$/;
const MAKE_HEADING = /^([^\s:=#][^:=#]*)::?(?![:=])([^;#=]*)(?:;(.*)|#.*)?$/;
const MAKE_REFERENCE = /\$[({](\w+)[)}]/g;
const MAKE_CONDITION = /^ *ifn?(?:eq|def)\b/;
const JUST_VARIABLE = /^(?:export )?([\w-]+) *:= *["']([^"']*)["'] *$/;
const JUST_ALIAS = /^alias ([\w-]+) *:= *([\w-]+)/;
const JUST_HEADING = /^@?([A-Za-z_][\w-]*)(?: [^:]*)?:(?!=)([^#]*)/;
const JUST_REFERENCE = /\{\{ *([\w-]+) *\}\}/g;
const SUBSTITUTION_ROUNDS = 3;
const LONGEST_LINE = 4000;
const MOST_GROWTH = 500;
const MOST_TARGETS = 20;

export function makeTasks(text: string): Tasks {
  const lines = logicalLines(text);
  const variables = new Map([['MAKE', 'make'], ...definitions(lines, MAKE_VARIABLE)]);
  const expand = (line: string) => substituted(line, MAKE_REFERENCE, variables);
  const tasks: Tasks = new Map();
  let targets: string[] = [];
  let openConditions = 0;
  const add = (...commands: string[]) => {
    for (const target of targets) tasks.get(target)?.push(...commands);
  };
  for (const line of lines) {
    if (MAKE_CONDITION.test(line)) openConditions++;
    else if (/^ *endif\b/.test(line)) openConditions--;
    else if (line.startsWith('\t')) {
      // A step under a condition may not run, which is as good as a step that is not understood.
      add(openConditions > 0 ? 'conditional' : commandOf(expand(line)).replaceAll('$$', '$'));
    } else {
      const [, names, prerequisites = '', inline] = MAKE_HEADING.exec(line) ?? [];
      if (names === undefined) continue;
      targets = wordsOf(expand(names)).slice(0, MOST_TARGETS);
      for (const target of targets) tasks.set(target, tasks.get(target) ?? []);
      const first = targets.find((target) => !/^\.|%/.test(target));
      if (first && !tasks.has('')) tasks.set('', [`make ${first}`]);
      add(...wordsOf(expand(prerequisites)).map((name) => `make ${name}`));
      if (inline) add(commandOf(expand(inline)));
    }
  }
  const goal = /^\.DEFAULT_GOAL *:?= *(\S+)/m.exec(text)?.[1];
  return goal ? tasks.set('', [`make ${goal}`]) : tasks;
}

export function justTasks(text: string): Tasks {
  const lines = logicalLines(text);
  const variables = new Map(definitions(lines, JUST_VARIABLE));
  const tasks: Tasks = new Map(
    definitions(lines, JUST_ALIAS).map(([alias, name]) => [alias, [`just ${name}`]]),
  );
  let commands: string[] = [];
  for (const line of lines) {
    if (/^\s/.test(line)) commands.push(commandOf(substituted(line, JUST_REFERENCE, variables)));
    const [, name, prerequisites = ''] = JUST_HEADING.exec(line) ?? [];
    if (name === undefined) continue;
    const first = wordsOf(prerequisites.replace(/\(([\w-]+)[^)]*\)/g, '$1'));
    commands = first.map((each) => `just ${each}`);
    tasks.set(name, commands);
    if (!tasks.has('')) tasks.set('', commands);
  }
  return tasks;
}

function logicalLines(text: string): string[] {
  const lines = text.replace(/\\\r?\n\s*/g, ' ').split(/\r?\n/);
  return lines.map((line) => line.slice(0, LONGEST_LINE));
}

function definitions(lines: readonly string[], pattern: RegExp): [string, string][] {
  return lines.flatMap((line) => {
    const [, name, value = ''] = pattern.exec(line) ?? [];
    return name === undefined ? [] : [[name, value.trim()]];
  });
}

/** Variables may refer to themselves, so a line may grow only so much. */
function substituted(line: string, reference: RegExp, variables: ReadonlyMap<string, string>) {
  let text = line;
  let room = MOST_GROWTH;
  for (let round = 0; round < SUBSTITUTION_ROUNDS; round++) {
    text = text.replace(reference, (_, name: string) => {
      const value = variables.get(name);
      room -= value?.length ?? 0;
      return value !== undefined && room >= 0 ? value : `$${name}`;
    });
  }
  return text;
}

function commandOf(line: string): string {
  return line.replace(/^[\s@+-]+/, '');
}

function wordsOf(text: string): string[] {
  return text.split(/\s+/).filter((word) => /^[\w.$%]/.test(word));
}
