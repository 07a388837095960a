import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Option } from 'clipanion';
import { UsageError } from '../../../git/errors.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';

/** Some hook managers leave standard input open, and send nothing. */
const INPUT_WAIT_MS = 300;

export class PrePushCommand extends BackstoryCommand {
  static override paths = [['pre-push']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.share,
    description: 'Sync in the background once the git push that ran this has arrived',
    details: 'share installs a hook that runs this, or prints the line for your hook manager.',
    examples: [['In a pre-push hook of your own', 'backstory pre-push "$@"']],
  });

  remote = Option.String({ name: 'remote', required: false });
  url = Option.String({ name: 'url', required: false });

  protected async run(): Promise<void> {
    const { describePush, PUSH_VARIABLE } = await import('../../../hook/user-push.js');
    const { runDetached } = await import('../../../hook/detach.js');
    const silence = sleep(INPUT_WAIT_MS, '', { ref: false });
    const input = process.stdin.isTTY
      ? ''
      : await Promise.race([text(process.stdin).catch(() => ''), silence]);
    process.stdin.destroy();
    const push = describePush(this.url, input);
    if (!push) return;
    runDetached(['background', 'push'], this.directory, { [PUSH_VARIABLE]: JSON.stringify(push) });
  }
}

/** What hooks start and do not wait for. It is in no help, since it is not for people. */
export class BackgroundCommand extends BackstoryCommand {
  static override paths = [['background']];

  occasion = Option.String({ name: 'occasion' });

  protected async run(): Promise<void> {
    const { occasion } = this;
    if (occasion !== 'start' && occasion !== 'end' && occasion !== 'push') {
      throw new UsageError('background is for hooks.', 'To sync now: backstory sync');
    }
    if (occasion === 'push') {
      const { hasArrived } = await import('../../../hook/user-push.js');
      if (!(await hasArrived(await this.repository()))) return;
    }
    const { workInBackground } = await import('../../../app/background.js');
    await workInBackground(await this.backstory(), occasion);
  }
}
