/** Which of the project's own tasks and scripts a segment asks for. */
import { wordSet } from '../../base/text.js';
import { operands } from '../arguments.js';
import { joinPath } from '../paths.js';
import { scriptsRun } from '../patterns/scripts-run.js';
import type { Segment } from '../segment.js';
import { SUBCOMMAND_KINDS, TASK_RUNNERS } from './programs.js';

/** The kind of file that defines a task. A `script` is a file of its own. */
export type TaskSource =
  'npm' | 'deno' | 'composer' | 'make' | 'just' | 'task' | 'mise' | 'python' | 'script';

export interface TaskCall {
  source: TaskSource;
  /** Empty for the default task. A script's is its path. */
  name: string;
  /** From where the command starts. */
  directory: string;
}

const SOURCES = new Map(
  (
    [
      ['npm', 'npm pnpm yarn bun run-s run-p npm-run-all turbo'],
      ['deno', 'deno'],
      ['composer', 'composer'],
      ['make', 'make'],
      ['just', 'just'],
      ['task', 'task'],
      ['mise', 'mise'],
      ['python', 'poe pdm'],
    ] satisfies [TaskSource, string][]
  ).flatMap(([source, programs]) => [...wordSet(programs)].map((name) => [name, source] as const)),
);
const RUN_VERBS = wordSet('run run-script r task');
const CHDIR = /^(?:-C|-d|--cd|--dir|--directory|--prefix|--cwd|--working-directory)(?:=(.*))?$/;
/** With these, the tasks are those of other files, or are only described. */
const ELSEWHERE =
  /^(?:-[fFwrtnlh]|--(?:file|justfile|taskfile|filter|workspaces?|recursive|list|show|summary|dry(?:-run)?|help|version))(?:=|$)/;
const SHELLS = wordSet('sh bash zsh dash');

export function taskCalls(segment: Segment): TaskCall[] {
  const { program, words, directory, remote } = segment;
  if (directory === undefined || remote) return [];
  const source = SOURCES.get(program);
  const runner = TASK_RUNNERS.get(program);
  if (!source || !runner) return scriptCalls(segment, directory);

  const end = segment.args.indexOf('--');
  const own = end < 0 ? words : words.slice(0, end);
  if (own.some(({ value }) => ELSEWHERE.test(value))) return [];
  const moved = own.reduce<string | undefined>((from, { value }, index) => {
    const option = CHDIR.exec(value);
    return option ? joinPath(from, option[1] ?? own[index + 1]?.value ?? '') : from;
  }, directory);

  const given = operands(own, runner.valued).map(({ value }) => value);
  const [verb = ''] = given;
  const isBuiltIn = SUBCOMMAND_KINDS.get(program)?.has(verb) || `${program} ${verb}` === 'bun test';
  if (moved === undefined || isBuiltIn || (runner.needsVerb && !RUN_VERBS.has(verb))) return [];
  const takesVerb = !runner.many || program === 'turbo';
  const names = given
    .slice(takesVerb && RUN_VERBS.has(verb) ? 1 : 0)
    .filter((name) => !/=|^\d+$/.test(name))
    .slice(0, runner.many ? undefined : 1);
  if (names.length === 0 && runner.many) names.push('');
  return names.map((name) => ({ source, name, directory: moved }));
}

function scriptCalls(segment: Segment, directory: string): TaskCall[] {
  const { program, path } = segment;
  const given = SHELLS.has(program) ? scriptsRun(segment, undefined)[0]?.[0] : undefined;
  const name = given ?? (path.includes('/') && !runsAsTool(program) ? path : undefined);
  return name === undefined ? [] : [{ source: 'script', name, directory }];
}

/** `./gradlew` is a script, and says nothing of the task that it is given. */
function runsAsTool(program: string): boolean {
  return TASK_RUNNERS.has(program) || SUBCOMMAND_KINDS.has(program);
}

/** Names the call in a stored event. */
export function taskKey({ source, name }: TaskCall): string {
  return `${source} ${name}`.trimEnd();
}
