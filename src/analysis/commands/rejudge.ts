import { CUT_MARK } from '../../base/text.js';
import type { CommandKind, EventOf, SessionEvent } from '../../events/schema.js';
import { commandKinds } from '../../shell/kinds/classify.js';
import type { CommandRules } from '../../shell/kinds/rules.js';
import { parseCommand } from '../../shell/parse.js';
import { discoverChecks } from './discovered-checks.js';
import { isExcerpt } from './excerpt.js';
import { judgeCommand, kindsOfRun, type Outcome, type Verdicts } from './outcome.js';

/**
 * A stored command's kinds and verdicts are a cache of the analysis that recorded it. This judges
 * its facts again: the command, the exit status, and what was kept of the output.
 */

type Run = EventOf<'command'>;

const CHECKS = ['test', 'build', 'lint'] as const;
/** Stands for output that was not kept, which must not pass for silence. */
const UNSEEN = '…';

export function rejudged(event: SessionEvent, rules: CommandRules): SessionEvent {
  // The end of a command that was cut short may be what made it a check.
  if (event.kind !== 'command' || event.command.endsWith(CUT_MARK)) return event;
  const segments = parseCommand(event);
  const wasFailure = event.failed && event.exit === null && event.verdicts === undefined;
  const exit = wasFailure ? 1 : event.exit;
  const { tasks, testSummary, output = UNSEEN } = event;
  const run = { segments, rules, exit, output, tasks, testSummary };
  const discovery = discoverChecks(run);

  const fresh = judgeCommand(run, discovery);
  const isWhole = event.output !== undefined && !isExcerpt(event.output);
  const { failed, verdicts } = isWhole
    ? fresh
    : fromExcerpt(
        event,
        commandKinds(segments, rules, discovery.checks),
        fresh,
        judgeCommand({ ...run, output: UNSEEN }, discovery),
      );
  const kinds = kindsOfRun(run, discovery, { failed, verdicts });
  const error = failed ? (event.error ?? (event.output && fresh.error)) : undefined;
  return { ...event, kinds, failed, verdicts, error };
}

/**
 * The recorder saw the whole output, so its verdict stands where it had one. Otherwise an excerpt
 * can show a failure. A pass takes the exit status, since a failure may lie in a gap, or else the
 * closing summary of a run in which the recorder looked for failures and found none.
 */
function fromExcerpt(
  stored: Run,
  kinds: CommandKind[],
  fresh: Outcome,
  byStatus: Outcome,
): Outcome {
  const verdicts: Verdicts = {};
  for (const check of CHECKS.filter((each) => kinds.includes(each))) {
    const isNew = !stored.kinds.includes(check);
    const shown = fresh.verdicts?.[check] === 'failed' && (isNew || !stored.failed);
    const endsWell =
      !isNew &&
      !stored.failed &&
      fresh.verdicts?.[check] === 'passed' &&
      !stored.output?.endsWith(UNSEEN);
    const certain = endsWell || byStatus.verdicts?.[check] === 'passed' ? 'passed' : undefined;
    const verdict = shown ? 'failed' : (stored.verdicts?.[check] ?? certain);
    if (verdict) verdicts[check] = verdict;
  }
  const hasFailedCheck = (each: Verdicts = {}) => Object.values(each).includes('failed');
  const wasOnlyAsCheck = stored.exit === 0 && hasFailedCheck(stored.verdicts);
  return {
    failed: hasFailedCheck(verdicts) || (stored.failed && !wasOnlyAsCheck),
    verdicts: Object.keys(verdicts).length > 0 ? verdicts : undefined,
  };
}
