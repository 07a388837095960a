import { baseName, wordSet } from '../../base/text.js';
import { COMMAND_KINDS, type CommandKind } from '../../events/schema.js';
import { operands, skipOptions } from '../arguments.js';
import type { Segment, Word } from '../segment.js';
import { wrappedCommands } from '../wrapped-commands.js';
import { unwrap } from '../wrappers.js';
import { PROGRAM_KINDS, SUBCOMMAND_KINDS, TASK_RUNNERS, type TaskRunner } from './programs.js';
import { kindsByRules, type CommandRules } from './rules.js';
import { taskKinds } from './tasks.js';

export type CheckKind = 'test' | 'build' | 'lint';

/** With one of these, a tool describes its work without doing it. */
const INQUIRIES = wordSet(`--version --help -h --dry-run --collect-only --co --list --listTests
  --list-tests -list --showConfig --print-config --init --fixtures --markers --just-print`);
const INQUIRY_VERBS = wordSet('version help list linters init cache config rule');
const RUN_VERBS = wordSet('run run-script r task run-many affected');
const INTERPRETERS = wordSet('sh bash zsh node tsx ts-node python ruby php pwsh powershell');
const INTERPRETER_VALUED = wordSet('-r --require --import --loader -I -W -X -o -ExecutionPolicy');
const INLINE_OPTIONS = wordSet('-e -c -p --eval --print');
const SUBCOMMAND_VALUED = wordSet(`-C --manifest-path --directory --project -w --workspace --prefix
  -F --filter --dir --cwd -f`);
const RUNS_BINARIES = wordSet('pnpm yarn bun pdm hatch pixi');
const SKIPS_TESTS = /^-D(?:skipTests|maven\.test\.skip)(?:=true)?$/;

/**
 * The distinct kinds of work in a command, in the order of `COMMAND_KINDS`. `checks` are those that
 * segments are known to have made, whatever their words say.
 */
export function commandKinds(
  segments: readonly Segment[],
  rules?: CommandRules,
  checks?: ReadonlyMap<Segment, readonly CheckKind[]>,
): CommandKind[] {
  const found = new Set(
    segments.flatMap((segment) => checks?.get(segment) ?? segmentKinds(segment, rules)),
  );
  const kinds = COMMAND_KINDS.filter((kind) => kind !== 'other' && found.has(kind));
  return kinds.length > 0 ? kinds : ['other'];
}

/** The kinds, the outcome and the privacy of a command each ask about the same segments. */
const knownKinds = new WeakMap<Segment, readonly CommandKind[]>();

export function segmentKinds(segment: Segment, rules?: CommandRules): readonly CommandKind[] {
  const ruled = rules && kindsByRules(segment, rules);
  if (ruled) return ruled;
  const kinds = knownKinds.get(segment) ?? builtInKinds(segment, true);
  knownKinds.set(segment, kinds);
  return kinds.length > 0 ? kinds : wrappedKinds(segment, rules);
}

function wrappedKinds(outer: Segment, rules: CommandRules | undefined): CommandKind[] {
  const kinds = wrappedCommands(outer).flatMap(
    ({ segment, isGuess }) =>
      (rules && kindsByRules(segment, rules)) ?? (isGuess ? [] : builtInKinds(segment, true)),
  );
  return [...new Set(kinds)];
}

export function checkKinds(segment: Segment, rules?: CommandRules): CheckKind[] {
  return segmentKinds(segment, rules).filter(
    (kind) => kind === 'test' || kind === 'build' || kind === 'lint',
  );
}

type Call = Pick<Segment, 'program' | 'path' | 'words'>;

function builtInKinds(call: Call, mayDelegate: boolean): CommandKind[] {
  const { program, words } = call;
  const kind = PROGRAM_KINDS.get(program);
  if (kind === 'git') return [kind];
  if (words.some((word) => INQUIRIES.has(word.value))) return [];
  if (kind) return asksAboutTool(words, kind) ? [] : [kind];

  const bySubcommand = subcommandKind(call);
  if (bySubcommand) return [bySubcommand];
  const runner = TASK_RUNNERS.get(program);
  if (runner) return runnerKinds(call, runner, mayDelegate);
  if (INTERPRETERS.has(program)) return mayDelegate ? interpretedKinds(call) : [];
  if (program === 'cmake') return words[0]?.value === '--build' ? ['build'] : [];
  if (program === 'bundle' && words.length === 0) return ['install'];
  if (program === 'build') return ['build'];
  return isProjectScript(call.path) ? taskKinds(program) : [];
}

function asksAboutTool(words: readonly Word[], kind: CommandKind): boolean {
  const first = words[0]?.value ?? '';
  // To a test runner, `-v` is verbose.
  const asksVersion = words.length === 1 && kind !== 'test' && /^-(?:v|V|version)$/.test(first);
  return asksVersion || INQUIRY_VERBS.has(first);
}

/** A path tells a script from the `test` and `install` of the system. */
function isProjectScript(path: string): boolean {
  if (/^\/(?:usr|bin|tmp)\//.test(path)) return false;
  return path.includes('/') || /\.(?:sh|ps1|bat|cmd)$/.test(path);
}

function subcommandKind({ program, words }: Call): CommandKind | undefined {
  const kinds = SUBCOMMAND_KINDS.get(program);
  if (!kinds) return undefined;
  const toolchain = words[0]?.value.startsWith('+') ? 1 : 0;
  const index = skipOptions(words, toolchain, SUBCOMMAND_VALUED);
  const verb = words[index]?.value ?? '';
  if (program === 'go' && (verb === 'tool' || verb === 'run')) {
    return PROGRAM_KINDS.get(unwrap(words.slice(index + 1, index + 2)).program);
  }
  const kind = kinds.get(`${verb}/${words[index + 1]?.value ?? ''}`) ?? kinds.get(verb);
  const compileOnly = program === 'go' ? '-c' : '--no-run';
  return kind === 'test' && words.some((word) => word.value === compileOnly) ? 'build' : kind;
}

function interpretedKinds({ program, words }: Call): CommandKind[] {
  const index = skipOptions(words, 0, INTERPRETER_VALUED);
  const options = words.slice(0, index).map((word) => word.value);
  const script = words[index];
  if (options.includes('--test')) return ['test'];
  if (!script || options.some((option) => INLINE_OPTIONS.has(option))) return [];
  if (options.includes('--run')) return taskKinds(script.value);
  if (options.includes('-n') && program.endsWith('sh')) return ['lint'];
  if (script.value.startsWith('/tmp/')) return [];

  const name = baseName(script.value);
  const tool = script.value.includes('node_modules/') ? name.replace(/\.[cm]?js$/, '') : name;
  const call = { program: tool, path: `./${name}`, words: words.slice(index + 1) };
  return builtInKinds(call, false);
}

function runnerKinds(call: Call, runner: TaskRunner, mayDelegate: boolean): CommandKind[] {
  const { program, words } = call;
  const end = words.findIndex((word) => word.value === '--');
  const own = end < 0 ? words : words.slice(0, end);
  if (program === 'make' && own.some((word) => word.value === '-n')) return [];

  const selected = runner.selectors ? selectedTasks(own, runner.selectors) : [];
  if (selected.length > 0) return selected.flatMap((task) => selectedKinds(task, runner));

  let tasks = operands(own, runner.valued).filter(({ value }) => !/=|^\d+$/.test(value));
  if (program === 'yarn' && tasks[0]?.value.startsWith('workspace')) tasks = tasks.slice(2);
  if (RUN_VERBS.has(tasks[0]?.value ?? '')) tasks = tasks.slice(1);
  else if (runner.needsVerb) return [];

  const [first] = tasks;
  if (!first || program === 'tox') return runner.bare && !hasInquiryFlag(own) ? [runner.bare] : [];
  if (mayDelegate && RUNS_BINARIES.has(program)) {
    const kinds = builtInKinds(unwrap(words.slice(words.indexOf(first))), false);
    if (kinds.length > 0 || SUBCOMMAND_KINDS.has(first.value)) return kinds;
  }
  const names = (runner.many ? tasks : [first]).map((task) => taskName(program, task.value));
  const kinds = names.flatMap((name) => runner.known?.get(name) ?? taskKinds(name));
  if (own.some((word) => SKIPS_TESTS.test(word.value))) {
    return kinds.map((kind) => (kind === 'test' ? 'build' : kind));
  }
  return kinds;
}

function hasInquiryFlag(words: readonly Word[]): boolean {
  return words.some(({ value }) => value === '-v' || value === '-T' || value === '-version');
}

/** Gradle's `:app:test` and Nx's `app:test` start with a project, whose name says nothing. */
function taskName(program: string, task: string): string {
  if (program === 'gradle') return task.slice(task.lastIndexOf(':') + 1);
  return program === 'nx' || program === 'moon' ? task.slice(task.indexOf(':') + 1) : task;
}

/** The tasks in `-e lint,py312`, `--target=test` or `-t lint test`. */
function selectedTasks(words: readonly Word[], selectors: ReadonlySet<string>): string[] {
  let selecting = false;
  return words.flatMap(({ value }) => {
    if (!value.startsWith('-')) return selecting ? value.split(',') : [];
    const [option = '', list] = value.split('=');
    selecting = selectors.has(option);
    return selecting && list ? list.split(',') : [];
  });
}

function selectedKinds(task: string, runner: TaskRunner): CommandKind[] {
  const kinds = taskKinds(task);
  return kinds.length === 0 && runner.bare && /^(?:py|\d)/.test(task) ? [runner.bare] : kinds;
}
