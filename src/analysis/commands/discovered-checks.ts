/** The checks that a command's words do not give away, but its tasks or its output do. */
import { distinct } from '../../base/groups.js';
import { wordSet } from '../../base/text.js';
import { segmentKinds, checkKinds, type CheckKind } from '../../shell/kinds/classify.js';
import { mayReplay } from '../../shell/kinds/replays.js';
import { kindsByRules, type CommandRules } from '../../shell/kinds/rules.js';
import { taskCalls, taskKey } from '../../shell/kinds/task-calls.js';
import { doesWork } from '../../shell/kinds/work.js';
import { plainText } from '../../shell/output-text.js';
import { parseCommand } from '../../shell/parse.js';
import type { Segment } from '../../shell/segment.js';
import { withWrapped } from '../../shell/wrapped-commands.js';
import { isQuestion, isReliable } from './exit-status.js';
import { showsTestSummary } from './test-summaries.js';

export interface Evidence {
  segments: readonly Segment[];
  rules?: CommandRules | undefined;
  output: string;
  /** The checks that each task made when it was recorded, by `taskKey`. */
  tasks?: Readonly<Record<string, readonly CheckKind[]>> | undefined;
  /** The whole output held a test runner's summary, whatever is left of it. */
  testSummary?: boolean | undefined;
}

export interface Discovery {
  /** These stand in place of what a segment's words say. */
  checks: ReadonlyMap<Segment, readonly CheckKind[]>;
  /** The segment that is known to be a test run by its output alone. */
  byOutput?: Segment;
}

/** How npm, pnpm, Yarn, Bun, Deno, Composer, mise and Task announce a script. */
const ANNOUNCEMENT = /^(?:[$>] |Task \S+ |task: \[\S+\] |\[\S+\] \$ )(?!\S+@\S* )(.+)$/;
/** Piped into a script, they answer its questions. */
const ANSWERS = wordSet('yes echo printf');
const OPENING_LINES = 4;
const OPENING_LENGTH = 2000;

export function discoverChecks(evidence: Evidence): Discovery {
  const { segments, rules, tasks = {} } = evidence;
  const checks = new Map<Segment, readonly CheckKind[]>();
  const open = segments.filter(
    (segment) => doesWork(segment) && !(rules && kindsByRules(segment, rules)),
  );
  const kindsOf = (segment: Segment) => checks.get(segment) ?? checkKinds(segment, rules);
  const hasTest = () => segments.some((segment) => kindsOf(segment).includes('test'));

  for (const segment of open) {
    const keys = withWrapped([segment]).flatMap(taskCalls).map(taskKey);
    const made = keys.flatMap((key) => (Object.hasOwn(tasks, key) ? [tasks[key] ?? []] : []));
    if (made.length > 0) checks.set(segment, distinct(made.flat()));
  }
  // A task that is known to make no check at all only looks around.
  const candidates = open.filter(
    (each) => mayRunTests(each, segments) && checks.get(each)?.length !== 0,
  );
  if (candidates.length === 0 || hasTest() || mayReplay(withWrapped(segments))) return { checks };

  const text = plainText(evidence.output);
  const [first] = candidates;
  const steps = first && !checks.has(first) ? announcedSteps(first, text) : [];
  const announced = distinct(steps.flatMap((step) => checkKinds(step, rules)));
  if (first && announced.includes('test')) return { checks: checks.set(first, announced) };
  if (mayReplay(steps)) return { checks };

  if (!evidence.testSummary && !showsTestSummary(withoutTyped(text, segments))) return { checks };
  const byOutput = candidates.findLast((each) => kindsOf(each).length === 0) ?? candidates.at(-1);
  if (byOutput) checks.set(byOutput, [...kindsOf(byOutput), 'test']);
  return { checks, byOutput };
}

/** What a pipe feeds only reshapes text, and a hook's run is not the work of `git commit`. */
function mayRunTests(segment: Segment, segments: readonly Segment[]): boolean {
  const isAnswered = ANSWERS.has(segments[segments.indexOf(segment) - 1]?.program ?? '');
  const isFilter = segment.before === '|' && !isAnswered && !segment.wrappers.includes('xargs');
  if (isFilter || ANSWERS.has(segment.program) || isReliable(segment) || isQuestion(segment))
    return false;
  if (/^(?:Write|Out|Set|Get|Push|Pop)-/.test(segment.program)) return false;
  return !segmentKinds(segment).some((kind) => kind === 'git' || kind === 'install');
}

function announcedSteps(segment: Segment, text: string): Segment[] {
  if (!taskCalls(segment).some(({ source }) => source !== 'script')) return [];
  const opening = text.slice(0, OPENING_LENGTH).trimStart().split('\n', OPENING_LINES);
  const script = opening.map((line) => ANNOUNCEMENT.exec(line)?.[1]).find(Boolean) ?? '';
  return parseCommand(script).filter(({ before }) => before !== '||');
}

/** A summary that stands in the command itself was only echoed. */
function withoutTyped(text: string, segments: readonly Segment[]): string {
  const typed = segments
    .map(({ args, heredoc }) => `${args.join(' ')}\n${heredoc?.value ?? ''}`)
    .join('\n');
  if (!/pass|fail|ok|test/i.test(typed)) return text;
  return text
    .split('\n')
    .filter((line) => line.trim() === '' || !typed.includes(line.trim()))
    .join('\n');
}
