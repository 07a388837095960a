import { resolve } from 'node:path';
import { Option } from 'clipanion';
import { counted } from '../../../base/text.js';
import { blockedLines, refusalLines } from '../../../render/sync.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';

const backups = () => import('../../../memory/backup.js');

export class BackupAddCommand extends BackstoryCommand {
  static override paths = [['backup', 'remote', 'add']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.remember,
    description: 'Name the repository that keeps your global learnings',
    examples: [
      ['A private one of your own', 'backstory backup remote add git@example.com:me/memory.git'],
    ],
  });

  url = Option.String({ name: 'url' });
  asBranches = Option.Boolean('--as-branches', false, {
    description: 'For a host that takes only branches',
  });

  protected async run(): Promise<void> {
    const url = await (
      await backups()
    ).setBackupRemote(this.url, resolve(this.directory), this.asBranches);
    this.report({ url }, () => [
      `Your global learnings go to ${url} when you run: backstory backup push`,
    ]);
  }
}

export class BackupShowCommand extends BackstoryCommand {
  static override paths = [['backup', 'remote', 'show']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.remember,
    description: 'Show where your global learnings are kept',
    examples: [['Its URL', 'backstory backup remote show']],
  });

  protected async run(): Promise<void> {
    const url = (await (await backups()).backupRemote()) ?? null;
    this.report({ url }, () => [url ?? 'No backup remote is set.']);
  }
}

export class BackupRemoveCommand extends BackstoryCommand {
  static override paths = [['backup', 'remote', 'remove']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.remember,
    description: 'Forget the backup remote',
    examples: [['What it holds stays there', 'backstory backup remote remove']],
  });

  protected async run(): Promise<void> {
    const url = (await (await backups()).removeBackupRemote()) ?? null;
    this.report({ url }, () => [
      url ? `Forgot ${url}. What it holds stays there.` : 'No backup remote was set.',
    ]);
  }
}

export class BackupPushCommand extends BackstoryCommand {
  static override paths = [['backup', 'push']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.remember,
    description: 'Send your global learnings to the backup remote',
    details: 'It merges with what is there. A plain sync never touches the global tier.',
    examples: [['After adding some', 'backstory backup push']],
  });

  protected direction: 'push' | 'pull' = 'push';

  protected async run(): Promise<number> {
    const report = await (await backups()).syncBackup(this.direction, this.network);
    this.report(report, () =>
      report.remotes.flatMap(({ url, problem, memory, refused, blocked }) => {
        if (problem) return [`${problem}.`];
        const pushed = this.direction === 'push' ? ` and pushed ${memory.pushed.length}` : '';
        return [
          `${url}: fetched ${counted(memory.fetched.length, 'learning')}${pushed}.`,
          ...refusalLines(refused),
          ...blockedLines(blocked),
        ];
      }),
    );
    return report.ok ? 0 : 1;
  }
}

export class BackupPullCommand extends BackupPushCommand {
  static override paths = [['backup', 'pull']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.remember,
    description: 'Bring your global learnings from the backup remote',
    examples: [['On a new machine, after "backup remote add"', 'backstory backup pull']],
  });

  protected override direction = 'pull' as const;
}
