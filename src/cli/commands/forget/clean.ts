import { Option } from 'clipanion';
import { UsageError } from '../../../base/errors.js';
import { counted, oneLine } from '../../../base/text.js';
import type { SweepResult } from '../../../forget/sweep.js';
import type { Output } from '../../../render/output.js';
import { sessionTable } from '../../../render/sessions.js';
import { syncLines } from '../../../render/sync.js';
import type { SessionRecord } from '../../../store/index/record.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';
import { countOf } from '../../flag-values.js';

const ROWS_SHOWN = 30;

export class CleanCommand extends BackstoryCommand {
  static override paths = [['clean']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.forget,
    description: 'Delete your sessions that have been quiet for some days',
    details: `
      They stay deleted: in every clone once you have synced, and also if you import again.
      For a secret, use purge, which also rewrites history.`,
    examples: [['See what would go', 'backstory clean --days 90 --dry-run']],
  });

  days = Option.String('--days', { description: 'With no event in this many days' });
  everyone = Option.Boolean('--everyone', false, { description: "Teammates' sessions too" });
  dryRun = Option.Boolean('--dry-run', false, { description: 'List them, and delete nothing' });

  protected async run(): Promise<void> {
    const { everyone, dryRun } = this;
    const days = countOf('--days', this.days, 0);
    if (days === undefined) {
      throw new UsageError(
        'clean needs --days.',
        'For example: backstory clean --days 90 --dry-run',
      );
    }
    const result = await (await this.backstory()).clean({ days, everyone, dryRun });
    this.report(result, () => {
      if (result.deleted.length === 0) {
        return [
          `No session${everyone ? '' : ' of yours'} has been quiet for ${counted(days, 'day')}.`,
        ];
      }
      const next = dryRun ? [] : ['Where you share, the next sync deletes them too.'];
      return [...deletionLines(result.deleted, dryRun, this.out), ...next];
    });
  }
}

export class SweepCommand extends BackstoryCommand {
  static override paths = [['sweep']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.forget,
    description: 'Fold quiet sessions into archives, and apply the retention',
    details: `
      Folding loses nothing, keeps git push fast, and also runs by itself when it is due.
      Nothing expires unless .backstory.yml on the default branch sets retention.days.`,
    examples: [['See what it would do', 'backstory sweep --dry-run']],
  });

  keep = Option.String('--keep', { description: 'Leave this many sessions unfolded (1000)' });
  everyone = Option.Boolean('--everyone', false, { description: "Expire teammates' sessions too" });
  dryRun = Option.Boolean('--dry-run', false, { description: 'Say what would change' });

  protected async run(): Promise<number> {
    const { everyone, dryRun } = this;
    const keep = countOf('--keep', this.keep, 0);
    const result = await (
      await this.backstory()
    ).sweep({ keep, everyone, dryRun, ...this.network });
    this.report(result, () => sweepLines(result, this.out));
    return result.ok ? 0 : 1;
  }
}

function deletionLines(records: readonly SessionRecord[], dryRun: boolean, out: Output): string[] {
  const shown = dryRun ? records : records.slice(0, ROWS_SHOWN);
  const more = shown.length < records.length ? [`… and ${records.length - shown.length} more`] : [];
  const total = `${dryRun ? 'Would delete' : 'Deleted'} ${counted(records.length, 'session')}.`;
  return [...sessionTable(shown, out), ...more, total];
}

function sweepLines(result: SweepResult, out: Output): string[] {
  const { dryRun, retentionDays, expired, local } = result;
  const retention =
    retentionDays === null
      ? 'No retention is set, so no session expires.'
      : `Retention is ${counted(retentionDays, 'day')}${expired.length > 0 ? ':' : ', and nothing has expired.'}`;
  const done = [
    ...(local.folded > 0 ? [`folded ${counted(local.folded, 'session')}`] : []),
    ...(local.freed > 0 ? [`freed ${counted(local.freed, 'deleted session')}`] : []),
  ];
  const here =
    done.length > 0 ? `${dryRun ? 'would have ' : ''}${done.join(', ')}` : 'nothing to fold';
  return [
    retention,
    ...(expired.length > 0 ? deletionLines(expired, dryRun, out) : []),
    ...result.swept.map(
      ({ id, text, reason }) =>
        `${dryRun ? 'Would sweep' : 'Swept'} ${id} (${reason}): ${oneLine(text, 60)}`,
    ),
    `This clone: ${here}.`,
    ...syncLines(result),
  ];
}
