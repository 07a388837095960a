import { overlap } from '../../base/terms.js';
import { byTime, type EventOf, type SessionEvent } from '../../events/schema.js';
import { testSelection } from '../checks/test-selection.js';
import { causeOf } from './error-causes.js';
import { invocationOf, type Invocation } from './invocation.js';
import { signatureOf } from './signature.js';

/** A command that failed, once or again and again, and what made it pass if anything did. */
export interface FailureLoop {
  command: string;
  /** How often it failed. */
  attempts: number;
  /** Of the last failure. Absent when no output was captured. */
  error?: string;
  /** The id of the first failure with that error. */
  event: string;
  /** When it first failed. */
  at: string;
  fix?: Fix;
}

export interface Fix {
  /** The id and time of the run that passed. */
  event: string;
  at: string;
  /** What passed in the command's place, if it was not the command itself. */
  variant?: string;
  /** The first few commands run, and files changed, since the last failure. */
  steps: Step[];
  edits: string[];
}

interface Step {
  event: string;
  command: string;
}

interface OpenLoop extends Pick<Fix, 'steps' | 'edits'> {
  loop: FailureLoop;
  calls: string[];
  /** The sub-agent whose command it is. */
  thread?: string;
  /** How many commands have done work since the last failure. */
  age: number;
}

/** Plain JSON, so that it can be kept between turns. */
export interface LoopState {
  open: OpenLoop[];
}

const CHECKS = ['test', 'build', 'lint'] as const;
const MOST_OPEN = 12;
const MOST_REMEMBERED = 5;
/** A different command counts as a second try only so soon after the failure. */
const VARIANT_WITHIN = 2;
const VARIANT_OVERLAP = 0.3;

/** Takes a session's next event, and returns the loops that end with it: fixed, or given up. */
export function nextLoops(state: LoopState, event: SessionEvent): FailureLoop[] {
  if (event.kind !== 'edit' && event.kind !== 'command') return [];
  const own = state.open.filter(({ thread }) => thread === event.subagent);
  if (event.kind === 'edit') {
    for (const { edits } of own) if (!edits.includes(event.path)) remember(edits, event.path);
    return [];
  }
  const run = event.failed || own.length > 0 ? invocationOf(event.command) : undefined;
  if (!run) return [];
  for (const open of own) open.age++;
  if (event.failed) return noteFailure(state, own, event, run);
  if (event.exit !== 0) return [];

  const fixed = own.filter((open) => isProvenPass(event) && isSecondTry(open, run));
  state.open = state.open.filter((open) => !fixed.includes(open));
  for (const open of own) {
    if (!fixed.includes(open) && run.actions.length > 0)
      remember(open.steps, { event: event.id, command: run.text });
  }
  return fixed.map(({ loop, steps, edits }) => {
    const variant = isSameCommand(run.text, loop.command) ? undefined : run.text;
    return { ...loop, fix: { event: event.id, at: event.at, variant, steps, edits } };
  });
}

function noteFailure(
  state: LoopState,
  own: readonly OpenLoop[],
  { id, at, error, subagent }: EventOf<'command'>,
  { text, calls }: Invocation,
): FailureLoop[] {
  const earlier = own.find((open) => open.calls.join('\n') === calls.join('\n'));
  const loop = earlier?.loop ?? { command: text, attempts: 0, error, event: id, at };
  if (signatureOf(loop.error ?? '') !== signatureOf(error ?? ''))
    Object.assign(loop, { command: text, error, event: id });
  loop.attempts++;
  // What was tried before this failure did not help.
  const renewed = { loop, calls, thread: subagent, age: 0, steps: [], edits: [] };
  state.open = [...state.open.filter((open) => open !== earlier), renewed];
  return state.open.splice(0, state.open.length - MOST_OPEN).map((open) => open.loop);
}

/** A pipe can hide a check's result, and then exit status 0 says nothing. */
function isProvenPass({ kinds, verdicts }: EventOf<'command'>): boolean {
  return CHECKS.every((check) => !kinds.includes(check) || verdicts?.[check] === 'passed');
}

function isSecondTry({ loop, calls, age }: OpenLoop, run: Invocation): boolean {
  if (calls.every((call) => run.calls.includes(call))) return true;
  const cause = causeOf(loop.error ?? '');
  if (age > VARIANT_WITHIN || cause === 'code' || run.calls.length < calls.length) return false;
  // Another selection of tests may pass without anything having been fixed.
  if (cause !== 'usage' && testsOf(loop.command) !== testsOf(run.text)) return false;
  const [before, after] = [wordsOf(calls), wordsOf(run.calls)];
  const onlyAdds = [...before].every((word) => after.has(word));
  if (onlyAdds || cause === undefined) return onlyAdds;
  // The word that the error names has been replaced, and the rest is much the same.
  const named = wordsOf([(loop.error ?? '').replace(/[:'"`]+(?=\s|$)|['"`]/g, ' ')]);
  const dropsCulprit = [...before].some((word) => named.has(word) && !after.has(word));
  return dropsCulprit && overlap(before, after) >= VARIANT_OVERLAP;
}

function testsOf(command: string): string {
  const { paths, names } = testSelection(command);
  return [...paths, ...names].join(' ');
}

/** Going on to something else after the command does not make it another command. */
function isSameCommand(first: string, second: string): boolean {
  const [shorter, longer] = first.length < second.length ? [first, second] : [second, first];
  return longer.startsWith(shorter) && /^(?:$|;| &&| \|)/.test(longer.slice(shorter.length));
}

function wordsOf(calls: readonly string[]): Set<string> {
  return new Set(calls.flatMap((call) => call.split(/\s+/)));
}

function remember<Item>(list: Item[], item: Item): void {
  if (list.length < MOST_REMEMBERED) list.push(item);
}

/** The failure loops among a session's time-ordered events, fixed or not, oldest first. */
export function failureLoopsIn(events: readonly SessionEvent[]): FailureLoop[] {
  const state: LoopState = { open: [] };
  const ended = events.flatMap((event) => nextLoops(state, event));
  return [...ended, ...state.open.map(({ loop }) => loop)].sort(byTime);
}
