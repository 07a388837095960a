// What an exit status means, given the programs that could have set it.
import { wordSet } from '../../base/text.js';
import { ownComplaints } from '../../shell/complaints.js';
import { segmentKinds } from '../../shell/kinds/classify.js';
import type { Segment } from '../../shell/segment.js';
import type { PrintedOutput } from './printed-output.js';
import * as signals from './signals.js';

/** They answer "no" with status 1. */
const QUESTIONS = wordSet(`grep egrep fgrep rg ag ack diff cmp test [ [[ (( which type command pgrep
  pkill lsof`);
const GIT_QUESTIONS = wordSet('grep diff check-ignore merge-base config show-ref rev-parse');
const GIT_ACTIONS = wordSet(
  'push pull fetch clone merge rebase cherry-pick commit checkout switch',
);
const SCRIPT_RUNNERS = wordSet('python node tsx ts-node');
/** They fail rarely, and never without saying so. */
const RELIABLE =
  wordSet(`cd pushd popd echo printf export set source . true sleep pwd mkdir rm cp mv
  cat ls tail head tee sort wc date exit touch chmod sed`);
const XARGS_CHILD_FAILED = 123;

export function isReliable({ program, captured }: Pick<Segment, 'program' | 'captured'>): boolean {
  return captured || RELIABLE.has(program);
}

export function isQuestion({ program, args }: Segment): boolean {
  return QUESTIONS.has(program) || (program === 'git' && GIT_QUESTIONS.has(args[0] ?? ''));
}

/** `ls x 2>/dev/null` asks whether x exists. */
function isProbe({ program, redirects }: Segment): boolean {
  return (
    (program === 'ls' || program === 'cat') &&
    redirects.some(({ descriptor, target }) => descriptor === 2 && target.value === '/dev/null')
  );
}

/** Whether the status only means that a search found nothing, or that a comparison differed. */
export function isAnswer(
  exit: number,
  segments: readonly Segment[],
  printed: PrintedOutput,
): boolean {
  const last = segments.findLast((segment) => !isReliable(segment) || isProbe(segment));
  if (!last) return false;
  const isNo = exit === 1 || (exit === XARGS_CHILD_FAILED && last.wrappers.includes('xargs'));
  const asked = (isNo && isQuestion(last)) || (exit <= 2 && isProbe(last));
  if (!asked) {
    // In `grep -q x f && make`, make would not have failed without a word.
    return (
      isNo && printed.text.trim() === '' && segments.some((it) => it.decisive && isQuestion(it))
    );
  }
  if (last.program !== 'type' && ownComplaints(segments, printed.text) !== '') return false;
  // In `make && grep …` the status may be make's, and then make will have said why.
  if (!segments.some((it) => it.decisive && !isReliable(it) && !isQuestion(it))) return true;
  const troubles = [signals.SOMETHING_FAILED, signals.EXCEPTION, signals.COMPLAINT];
  return !troubles.some((pattern) => printed.shows(pattern));
}

/** Whether a pipe hides the status of a program that says plainly when it has given up. */
export function hidesAction(segment: Segment): boolean {
  const { program, args, after, before, decisive } = segment;
  if (decisive || after !== '|' || before === '|') return false;
  if (program === 'git') return GIT_ACTIONS.has(args[0] ?? '');
  return SCRIPT_RUNNERS.has(program) || segmentKinds(segment).includes('install');
}
