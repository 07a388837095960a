import { shorten } from '../../base/text.js';
import { byTime, type EventOf, type SessionEvent } from '../../events/schema.js';
import type { CheckKind } from '../../shell/kinds/classify.js';
import { covers, testSelection } from '../checks/test-selection.js';
import { invocationOf, type Invocation } from './invocation.js';
import { isSameCommand, isVariant, repeats } from './second-try.js';
import { failureIdentity } from './signature.js';

/** The one detector of failure loops. Drafts, `retro` and the report all read what it finds. */

type Run = EventOf<'command'>;

/** An error that was met once or again and again, and what made it go away if anything did. */
export interface FailureLoop {
  /** The id, time, command and error of the first failure. The error is absent without output. */
  event: string;
  at: string;
  command: string;
  error?: string;
  /** How often it failed, and when last. */
  attempts: number;
  lastAt: string;
  /** It came back often enough, or after an attempt at a fix, to be worth a person's attention. */
  isRepeated: boolean;
  fix?: Fix;
}

export interface Fix {
  /** The id, time and command of the run that passed. */
  event: string;
  at: string;
  command: string;
  /** The failed command, where that run was a second try at it. Only then is the cure known. */
  cured?: string;
  /** What passed in its place, if it was not the command itself. */
  variant?: string;
  /** The first few commands run, and files changed, since the last failure. */
  steps: { event: string; command: string }[];
  edits: string[];
}

interface OpenLoop extends Pick<Fix, 'steps' | 'edits'> {
  loop: Omit<FailureLoop, 'isRepeated'>;
  /** The error's identity, or the command where the error says too little. */
  key: string;
  /** The sub-agent whose loop it is. */
  thread?: string;
  /** The latest few commands that met the error, oldest first. */
  tries: Try[];
  /** How many commands have done work since the last failure. */
  age: number;
  /** Since the first failure, a file was edited or a package installed; and it then failed again. */
  wasAttempted?: boolean;
  survivedAttempt?: boolean;
  /** Its command has since failed in another way, so what follows cures that error, not this one. */
  isSuperseded?: boolean;
}

interface Try {
  command: string;
  invocation?: Invocation;
  failedChecks: CheckKind[];
}

/** Plain JSON, so that it can be kept between turns. */
export interface LoopState {
  open: OpenLoop[];
}

const CHECKS = ['test', 'build', 'lint'] as const;
const MOST_OPEN = 30;
const MOST_REMEMBERED = 5;
const LONGEST_COMMAND = 1000;

/** The failure loops among a session's time-ordered events, fixed or not, oldest first. */
export function failureLoopsIn(events: readonly SessionEvent[]): FailureLoop[] {
  const state: LoopState = { open: [] };
  const ended = events.flatMap((event) => nextLoops(state, event));
  return [...ended, ...state.open.map((open) => finished(open))].sort(byTime);
}

/** Takes a session's next event, and returns the loops that end with it: fixed, or given up. */
export function nextLoops(state: LoopState, event: SessionEvent): FailureLoop[] {
  if (event.kind !== 'edit' && event.kind !== 'command') return [];
  const own = state.open.filter(({ thread }) => thread === event.subagent);
  if (event.kind === 'edit') {
    for (const open of own) {
      open.wasAttempted = true;
      if (!open.edits.includes(event.path)) remember(open.edits, event.path);
    }
    return [];
  }
  if (!event.failed && own.length === 0) return [];

  const run = tryOf(event);
  const ended: FailureLoop[] = [];
  for (const open of own) {
    if (run.invocation) open.age++;
    const fix = fixBy(event, run, open);
    if (fix) {
      ended.push(finished(open, fix));
      state.open.splice(state.open.indexOf(open), 1);
    } else noteStep(open, event, run);
  }
  return event.failed ? [...ended, ...noteFailure(state, event, run)] : ended;
}

function tryOf({ command, failed, verdicts }: Run): Try {
  return {
    command: shorten(command, LONGEST_COMMAND),
    invocation: invocationOf(command),
    failedChecks: CHECKS.filter((check) => failed && verdicts?.[check] === 'failed'),
  };
}

function noteStep(open: OpenLoop, { id, exit, failed, kinds }: Run, { invocation }: Try): void {
  if (kinds.includes('install') && !failed) open.wasAttempted = true;
  if (exit === 0 && !failed && invocation && invocation.actions.length > 0)
    remember(open.steps, { event: id, command: invocation.text });
}

/** Returns the loops that are given up to make room. */
function noteFailure(state: LoopState, event: Run, run: Try): FailureLoop[] {
  const { id, at, error, subagent: thread } = event;
  const callsOf = ({ invocation }: Try) => invocation?.calls.join('\n');
  const key = failureIdentity(error) ?? callsOf(run);
  if (key === undefined) return [];

  const own = state.open.filter((open) => open.thread === thread);
  const earlier = own.find((open) => open.key === key);
  for (const open of own) {
    open.isSuperseded ||= run.invocation && open.tries.map(callsOf).includes(callsOf(run));
  }
  const first = earlier?.loop ?? { event: id, at, command: run.command, error, attempts: 0 };
  const otherTries = earlier?.tries.filter(({ command }) => command !== run.command) ?? [];
  const renewed: OpenLoop = {
    loop: { ...first, attempts: first.attempts + 1, lastAt: at },
    key,
    thread,
    tries: [...otherTries, run].slice(-MOST_REMEMBERED),
    wasAttempted: earlier?.wasAttempted,
    survivedAttempt: earlier?.wasAttempted,
    // What was tried before this failure did not help.
    ...{ age: 0, steps: [], edits: [] },
  };
  state.open = [...state.open.filter((open) => open !== earlier), renewed];
  return state.open.splice(0, state.open.length - MOST_OPEN).map((open) => finished(open));
}

function fixBy(event: Run, run: Try, open: OpenLoop): Fix | undefined {
  const { steps, edits } = open;
  const fix = { event: event.id, at: event.at, command: run.command, steps, edits };
  const { invocation } = run;
  const retried = invocation && isProvenPass(event) ? retriedBy(invocation, open) : undefined;
  if (!invocation || !retried) return showsItGone(event, run, open) ? fix : undefined;
  if (open.isSuperseded) return fix;
  const variant = isSameCommand(invocation.text, retried.text) ? undefined : invocation.text;
  return { ...fix, cured: retried.text, variant };
}

/** A pipe can hide a check's result, and then exit status 0 says nothing. */
function isProvenPass({ exit, failed, kinds, verdicts }: Run): boolean {
  if (failed || exit !== 0) return false;
  return CHECKS.every((check) => !kinds.includes(check) || verdicts?.[check] === 'passed');
}

function retriedBy(run: Invocation, { tries, loop, age }: OpenLoop): Invocation | undefined {
  const failed = tries.flatMap(({ invocation }) => invocation ?? []);
  const repeated = failed.findLast((each) => repeats(each, run));
  const last = failed.at(-1);
  return repeated ?? (last && isVariant(last, loop.error ?? '', run, age) ? last : undefined);
}

/** With nothing edited, passing other tests than those that failed shows nothing. */
function showsItGone(event: Run, run: Try, { tries, edits }: OpenLoop): boolean {
  return tries.some(({ command, failedChecks }) => {
    if (failedChecks.length === 0) return command === run.command && isProvenPass(event);
    if (failedChecks.some((check) => event.verdicts?.[check] !== 'passed')) return false;
    return edits.length > 0 || covers(testSelection(run), testSelection(command));
  });
}

function finished(open: OpenLoop, fix?: Fix): FailureLoop {
  return { ...open.loop, isRepeated: isRepeated(open, fix !== undefined), fix };
}

/** Running a failure once more to read it is no loop. Meeting it again after an attempt at a fix is. */
function isRepeated({ loop, tries, survivedAttempt }: OpenLoop, isFixed: boolean): boolean {
  if (failureIdentity(loop.error) === undefined) return false;
  const isCheck = tries.some(({ failedChecks }) => failedChecks.length > 0);
  // Any other command may be a probe, whose failure is its answer.
  if (survivedAttempt && (isCheck || isFixed)) return true;
  return loop.attempts >= 3 && (!isCheck || tries.length === 1);
}

function remember<Entry>(list: Entry[], entry: Entry): void {
  if (list.length < MOST_REMEMBERED) list.push(entry);
}
