/** The commands that a program of unknown name may be running, going by the shape of its arguments. */
import { wordSet } from '../base/text.js';
import { inlineScript } from './inline-scripts.js';
import { PROGRAM_KINDS, SUBCOMMAND_KINDS, TASK_RUNNERS } from './kinds/programs.js';
import { ONLOOKERS } from './kinds/work.js';
import { parseCommand } from './parse.js';
import type { Segment, Word } from './segment.js';
import { isWrapper, unwrap } from './wrappers.js';

export interface WrappedCommand {
  segment: Segment;
  /** Its first word is not known to be a program, so it may as well be a subcommand or a file. */
  isGuess: boolean;
}

/** Their arguments are text, files, names or subcommands of their own. */
const RUNS_NO_ARGUMENT =
  wordSet(`man info tldr cheat help whatis whereis where apropos hash alias unalias export unset
  declare local read trap say cowsay figlet logger notify-send banner yes fgrep ack bat more vi vim
  nvim nano emacs code open rm cp mv ln mkdir rmdir touch chmod chown tar zip unzip rsync scp curl
  wget kill killall pkill pgrep pidof basename dirname realpath readlink history journalctl systemctl
  aws gcloud gsutil az helm kubectl rclone svn hg psql mysql sqlite3 redis-cli claude codex gemini
  backstory git-backstory`);
/** Everyday programs that `programs.ts` has no kind for, and that no tool has as a subcommand. */
const OTHER_PROGRAMS = wordSet(`sh bash zsh pwsh powershell node tsx python ruby perl php java curl
  wget ssh scp rsync psql mysql sqlite3 redis-cli aws gcloud az helm kubectl chmod chown sed dd`);
/** After one of these, a program's name is a topic or a package. */
const MENTIONS = wordSet(`install i add uninstall remove rm update upgrade up require use link pin
  show info view search find grep query help explain docs which why list ls outdated create new init
  enable disable logs log note say ask send comment commit get set config completion`);
const RUN_VERBS = wordSet('run exec x');
const COMMAND_OPTION = /^(?:-[a-z]{0,2}c|--?command|--cmd|--run|--exec|\/\/?c)$/i;
const SCRIPT = /^\.\/|\.sh$/;
const TEXT_OPTION = /^(?:-m|--(?:message|title|body|text|name|description|prompt|label))$/;
/** They take a whole command line as one argument. */
const TAKES_COMMAND_LINES = wordSet('ssh watch concurrently hyperfine parallel');
const INTERPRETERS = wordSet('sh bash zsh node tsx ts-node python ruby perl php');
/** A word of prose starts with a capital, and most PowerShell cmdlets run nothing. */
const MAY_BE_WRAPPER = /^(?:[a-z_$][\w.+${}-]*|(?:Invoke|Measure|Start)-\w+)$/;
/** A wrapper has few operands of its own: a verb, a profile, a lock file. */
const MOST_OWN_OPERANDS = 3;
const MOST_WORDS = 200;
const MOST_GUESSES = 8;
const MAX_DEPTH = 3;

export function wrappedCommands(outer: Segment, depth = 0): WrappedCommand[] {
  if (depth >= MAX_DEPTH || !mayWrap(outer)) return [];
  return commandsIn(outer).flatMap((inner) => [
    inner,
    ...(inner.isGuess ? [] : wrappedCommands(inner.segment, depth + 1)),
  ]);
}

/** Each segment, followed by the commands that it evidently wraps. */
export function withWrapped(segments: readonly Segment[]): Segment[] {
  return segments.flatMap((segment) => [
    segment,
    ...wrappedCommands(segment).flatMap((inner) => (inner.isGuess ? [] : inner.segment)),
  ]);
}

function mayWrap({ program, path, args }: Segment): boolean {
  const isProgram = MAY_BE_WRAPPER.test(program) || path.includes('/') || args.includes('--');
  if (args.length === 0 || !isProgram) return false;
  if (ONLOOKERS.has(program) || RUNS_NO_ARGUMENT.has(program)) return false;
  if (PROGRAM_KINDS.has(program)) return false;
  if (INTERPRETERS.has(program)) return !args[0]?.startsWith('-');
  const subcommands = SUBCOMMAND_KINDS.get(program);
  return !subcommands || (TASK_RUNNERS.has(program) && !subcommands.has(args[0] ?? ''));
}

function commandsIn(outer: Segment): WrappedCommand[] {
  const { program, words, args } = outer;
  const found: WrappedCommand[] = [];
  // Its first operand is a task or a script, and what follows `--` are that one's arguments.
  const runsTask = TASK_RUNNERS.has(program) || INTERPRETERS.has(program);
  const starts: number[] = [];
  let ownOperands = 0;
  let hasNamedTask = false;
  for (const [index, word] of words.slice(0, MOST_WORDS).entries()) {
    const { value } = word;
    const previous = args[index - 1] ?? '';
    if (value.startsWith('-') || TEXT_OPTION.test(previous)) continue;
    const isAnnounced = !runsTask && (previous === '--' || COMMAND_OPTION.test(previous));

    if (/\s/.test(value)) {
      if (isAnnounced || TAKES_COMMAND_LINES.has(program)) found.push(...commandLine(word, outer));
      continue;
    }
    const mayStart = previous === '--' || ownOperands <= MOST_OWN_OPERANDS;
    if (mayStart && (hasNamedTask || !runsTask)) {
      if ((isAnnounced && previous !== '-c') || isEvidentAt(index, outer)) {
        const segment = startingAt(index, outer);
        const script = inlineScript(segment);
        if (script) found.push(...commandLine(script.word, outer, script.dialect));
        else found.push({ segment, isGuess: false });
        break;
      }
      starts.push(index);
    }
    if (previous.startsWith('-')) continue;
    if (MENTIONS.has(value)) break;
    ownOperands++;
    hasNamedTask ||= !RUN_VERBS.has(value);
  }
  const guesses = starts
    .slice(0, MOST_GUESSES)
    .map((index) => ({ segment: startingAt(index, outer), isGuess: true }));
  return [...found, ...guesses];
}

/** `x pytest` may be about pytest, while `x pytest -q` and `x run pytest` run it. */
function isEvidentAt(index: number, { words, args }: Segment): boolean {
  const { program, path } = unwrap(words.slice(index, index + 1));
  const [previous = '', next] = [args[index - 1], args[index + 1]];
  if (previous === 'exec') return true;
  if (SCRIPT.test(path) && args.slice(0, index).some((arg) => RUN_VERBS.has(arg))) return true;
  const isExpected = RUN_VERBS.has(previous) || previous === '-c';
  const takesVerb =
    SUBCOMMAND_KINDS.has(program) || TASK_RUNNERS.has(program) || isWrapper(program);
  if (takesVerb || OTHER_PROGRAMS.has(program) || PROGRAM_KINDS.get(program) === 'git') {
    return isExpected || next !== undefined;
  }
  if (!PROGRAM_KINDS.has(program)) return false;
  return isExpected || /^-|[./]|^(?:run|check|tests?|spec)$/.test(next ?? '');
}

function startingAt(index: number, outer: Segment): Segment {
  const all = outer.words.slice(index);
  const { program, path, words, wrappers } = unwrap(all);
  return {
    ...outer,
    program,
    path,
    words,
    args: words.map(({ value }) => value),
    written: all.map(({ value }) => value),
    spellings: outer.spellings && [],
    wrappers: [...outer.wrappers, outer.program, ...wrappers],
    remote: outer.remote || outer.program === 'ssh',
  };
}

function commandLine({ value }: Word, outer: Segment, shell?: string): WrappedCommand[] {
  const remote = outer.remote || outer.program === 'ssh';
  return parseCommand({ command: value, shell }).map((segment) => ({
    segment: { ...segment, remote: remote || segment.remote },
    isGuess: false,
  }));
}
