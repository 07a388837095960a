import { Option } from 'clipanion';
import { UsageError } from '../../../base/errors.js';
import { counted } from '../../../base/text.js';
import { syncLines } from '../../../render/sync.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';

export class SyncCommand extends BackstoryCommand {
  static override paths = [['sync']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.share,
    description: "Fetch teammates' sessions, and push yours where you share",
    details: `
      With no remote named, it takes the default remote and those you have shared or synced with.
      It exits 1 when a remote cannot be reached or refuses something. The work then waits.`,
    examples: [
      ['Recent sessions; older ones are fetched when you open them', 'backstory sync'],
      ['From a sandbox with no remote, for backstory import', 'backstory sync --bundle out.bundle'],
    ],
  });

  remote = Option.String({ name: 'remote|url', required: false });
  all = Option.Boolean('--all', false, { description: 'Fetch every session, folded ones too' });
  dryRun = Option.Boolean('--dry-run', false, { description: 'Say what would move' });
  repair = Option.Boolean('--repair', false, { description: "Replace the remote's invalid refs" });
  trust = Option.Boolean('--trust', false, { description: 'Trust this remote from now on' });
  bundle = Option.String('--bundle', { description: 'Write your sessions to this file instead' });

  protected async run(): Promise<number> {
    const { remote, all, dryRun, repair, trust, bundle } = this;
    if (bundle !== undefined && remote !== undefined) {
      throw new UsageError('Give a remote or --bundle, but not both.');
    }
    if (trust && remote === undefined) throw new UsageError('Name the remote to trust.');
    const backstory = await this.backstory();
    if (bundle === undefined) {
      const report = await backstory.sync({ remote, all, dryRun, repair, trust, ...this.network });
      this.report(report, () => syncLines(report));
      return report.ok ? 0 : 1;
    }
    const result = await backstory.bundle(this.pathOf(bundle), { dryRun });
    this.report(result, () => [
      `${dryRun ? 'Would write' : 'Wrote'} ${counted(result.sessions, 'session')} to ${bundle}.`,
      ...(result.withheld > 0 ? [`Left out ${counted(result.withheld, 'private session')}.`] : []),
      `In another clone: backstory import ${bundle}`,
    ]);
    return 0;
  }
}
