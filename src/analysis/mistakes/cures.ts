/** What made a command's error go away, where the events show it. */
import { distinct } from '../../base/groups.js';
import { overlap } from '../../base/terms.js';
import type { EventOf, SessionEvent } from '../../events/schema.js';
import { callName } from '../../shell/kinds/calls.js';
import { segmentKinds } from '../../shell/kinds/classify.js';
import { doesWork } from '../../shell/kinds/work.js';
import { parseCommand } from '../../shell/parse.js';
import type { Segment } from '../../shell/segment.js';
import { FAILED_TEST } from '../commands/signals.js';
import { accountsFor, dodges } from '../loops/remedies.js';
import { complaintOf, endpointOf, type Complaint } from './faults.js';
import type { Cure } from './sighting.js';

type Run = EventOf<'command'>;

const RUNS_LOOKED_AT = 4;
const MOST_STEPS = 2;
const MOST_WORDS_CHANGED = 6;
const LONGEST_QUOTED = 120;
const ALIKE = 0.5;
const SAME_RESOURCE = 0.8;
/** These change what is printed, or for how long it is waited for. */
const INCIDENTAL =
  /^(?:-v+|--verbose|-q|--quiet|-s|--silent|--no-color|-count=1|-?-timeout.*|timeout|\d+m?s?)$/;

export function cureOfError(
  run: Run,
  complaint: Complaint,
  after: readonly SessionEvent[],
): Cure | undefined {
  const steps: string[] = [];
  let runs = 0;
  for (const event of after) {
    // After a change to the code, or a word from the person, nobody can tell what helped.
    if (event.kind === 'edit' || event.kind === 'prompt') return undefined;
    if (event.kind !== 'command') continue;
    const segments = parseCommand(event);
    const retry = segments.find((segment) => isRetry(segment, complaint));
    if (retry && complaintOf(event)?.key === complaint.key) steps.length = 0;
    else if (retry) {
      if (dodges(run.command, event.command)) return undefined;
      const earlier = workOf(segments.slice(0, segments.indexOf(retry)), parseCommand(run));
      const cure = cureBy([...steps, ...earlier], run, complaint, event, retry);
      if (!cure || hasGotPast(event)) return cure;
      // Another complaint may only hide this one, so it takes a second session to tell.
      return complaintOf(event) && { ...cure, isExplained: false };
    } else if (!event.failed) steps.push(...workOf(segments, []));
    if (segments.some(doesWork) && ++runs >= RUNS_LOOKED_AT) return undefined;
  }
  return undefined;
}

/** The same call, or another program for the same arguments. */
function isRetry(segment: Segment, { segment: failed, fault, culprit }: Complaint): boolean {
  if (segment.args.some((arg) => arg === '--help' || arg === '--version')) return false;
  const alike = overlap(new Set(failed.args), new Set(segment.args));
  if (callName(segment) === callName(failed)) {
    // A call that takes any arguments is the same one only with much the same.
    return alike > 0 || failed.args.length === 0;
  }
  if (segment.program === failed.program) return fault === 'usage' && !culprit && doesWork(segment);
  return fault === 'shell' && alike >= ALIKE && doesWork(segment);
}

/** Tests that now run, and fail, have got past it too. */
function hasGotPast(retry: Run): boolean {
  if (complaintOf(retry)?.fault) return false;
  if (retry.failed) return FAILED_TEST.test(retry.output ?? '');
  // A pipe can hide how the tests went.
  return retry.exit === 0 && (!retry.kinds.includes('test') || retry.verdicts?.test === 'passed');
}

/** The calls that may have changed something, other than those that had been made already. */
function workOf(segments: readonly Segment[], made: readonly Segment[]): string[] {
  const isCheck = (segment: Segment) => segmentKinds(segment).includes('test');
  return segments
    .filter((segment) => doesWork(segment) && !isCheck(segment))
    .filter((segment) => !made.some((each) => callName(each) === callName(segment)))
    .map(({ written }) => written.join(' '));
}

function cureBy(
  steps: readonly string[],
  run: Run,
  complaint: Complaint,
  rerun: Run,
  retry: Segment,
): Cure | undefined {
  const error = `${complaint.line}\n${run.output?.slice(run.output.indexOf(complaint.line)) ?? ''}`;
  const telling = distinct(steps.filter((step) => accountsFor(step, error)));
  const named = telling.length > 0 ? telling : distinct(steps);
  const change =
    otherEndpoint(complaint, retry) ??
    changeBetween(wordsOf(run, complaint.segment), wordsOf(rerun, retry), complaint);
  if (change && (change.isExplained || telling.length === 0)) return change;
  if (named.length === 0 || named.length > MOST_STEPS || !named.every(isQuotable)) return undefined;
  const advice = `run ${named.map((step) => `\`${step}\``).join(' and ')} first`;
  return { advice, key: advice, isExplained: telling.length > 0 };
}

/** An address with much the same parts, whatever else of the request changed. */
function otherEndpoint({ fault, culprit }: Complaint, retry: Segment): Cure | undefined {
  const [endpoint] = retry.args.filter((arg) => /^\S*\/\S*$/.test(arg)).map(endpointOf);
  if (fault !== 'http' || !culprit || !endpoint || endpoint === culprit) return undefined;
  const partsOf = (address: string) => new Set(address.split('/'));
  if (overlap(partsOf(endpoint), partsOf(culprit)) < SAME_RESOURCE) return undefined;
  const advice = `use \`${endpoint}\`, not \`${culprit}\``;
  return isQuotable(endpoint + culprit) ? { advice, key: advice, isExplained: true } : undefined;
}

/** With the variables that are set for it. */
function wordsOf({ command }: Run, segment: Segment): string[] {
  const variables = command.match(/(?<=^|&& |; )(?:[A-Z_]+=\S+ )+/g) ?? [];
  return [...variables.flatMap((each) => each.trim().split(' ')), ...segment.written];
}

function changeBetween(
  before: readonly string[],
  after: readonly string[],
  { fault, culprit, line }: Complaint,
): Cure | undefined {
  const matters = (others: readonly string[]) => (word: string) =>
    !others.includes(word) && !INCIDENTAL.test(word);
  const [added, removed] = [after.filter(matters(before)), before.filter(matters(after))];
  const cure = (advice: string, isExplained: boolean) => ({
    advice,
    key: advice.replaceAll('=', ' '),
    isExplained,
  });
  const [addition, whole] = [added.join(' '), after.map(quoted).join(' ')];
  const dropsCulprit = removed.some(
    (word) => line.includes(word) || (culprit && word.startsWith(culprit)),
  );

  if (removed.length === 0) {
    const start = after.indexOf(added[0] ?? '');
    // Another operand only chooses other work.
    const isOption = start === 0 || addition.startsWith('-');
    if (!isOption || added.length > MOST_WORDS_CHANGED || !isQuotable(addition)) return undefined;
    const run = after.slice(start, after.lastIndexOf(added.at(-1) ?? '') + 1);
    if (start === 0) return cure(`put \`${run.join(' ')}\` in front of it`, fault !== 'git');
    // The error names this occasion's branch, which the next will not have.
    const branch = /\bcurrent branch (\S+)/.exec(line)?.[1];
    return cure(
      `add \`${added.map((word) => (word === branch ? 'HEAD' : word)).join(' ')}\``,
      true,
    );
  }
  if (
    dropsCulprit &&
    removed.length === 1 &&
    added.length <= 1 &&
    isQuotable(addition + removed.join())
  ) {
    const wrong = removed.join();
    return cure(
      added.length === 0 ? `leave out \`${wrong}\`` : `use \`${addition}\`, not \`${wrong}\``,
      true,
    );
  }
  const isReworded = fault === 'usage' || fault === 'http';
  return isReworded && isQuotable(whole)
    ? cure(`run it as in \`${whole}\``, dropsCulprit)
    : undefined;
}

function quoted(word: string): string {
  return /[\s|&;<>()]/.test(word) ? `'${word}'` : word;
}

function isQuotable(text: string): boolean {
  return text.length <= LONGEST_QUOTED && !/[`\n]/.test(text);
}
