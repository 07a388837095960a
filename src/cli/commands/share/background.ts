import { Option } from 'clipanion';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { UsageError } from '../../../base/errors.js';
import type { Occasion } from '../../../sync/background.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';

/** Some hook managers leave standard input open, and send nothing. */
const INPUT_WAIT_MS = 300;

export class PrePushCommand extends BackstoryCommand {
  static override paths = [['pre-push']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.share,
    description: 'Sync in the background once the git push that ran this has arrived',
    details: 'share sets git up to run this, or prints the line to add to a hook of your own.',
    examples: [['In a pre-push hook of your own', 'backstory pre-push "$@"']],
  });

  remote = Option.String({ name: 'remote', required: false });
  url = Option.String({ name: 'url', required: false });

  protected override readonly runsUnattended = true;

  protected async run(): Promise<void> {
    const { claimPush, describePush, PUSH_VARIABLE } =
      await import('../../../sync/push-hook/user-push.js');
    const { runDetached } = await import('../../../hook/detach.js');
    const silence = sleep(INPUT_WAIT_MS, '', { ref: false });
    const input = process.stdin.isTTY
      ? ''
      : await Promise.race([text(process.stdin).catch(() => ''), silence]);
    process.stdin.destroy();
    const push = describePush({ remote: this.remote, url: this.url }, input);
    // Outside a repository there is nothing to do, and the user's hook must not fail.
    const repository = await this.repository().catch(() => undefined);
    if (!repository) return;
    const isClaimed = push !== undefined && claimPush(repository, push);
    const { replaceFirstHook } = await import('../../../sync/push-hook/install.js');
    const missedLfs = await replaceFirstHook(repository);
    if (!isClaimed) return;
    runDetached(['background', 'push'], this.directory, {
      [PUSH_VARIABLE]: JSON.stringify({ ...push, missedLfs }),
    });
  }
}

/** What hooks start and do not wait for. It is in no help, since it is not for people. */
export class BackgroundCommand extends BackstoryCommand {
  static override paths = [['background']];

  occasion = Option.String({ name: 'occasion' });

  protected override readonly runsUnattended = true;

  protected async run(): Promise<void> {
    const { occasion } = this;
    if (occasion !== 'start' && occasion !== 'end' && occasion !== 'push') {
      throw new UsageError('background is for hooks.', 'To sync now: backstory sync');
    }
    try {
      await this.work(occasion);
    } catch (error) {
      const { notePushFailure } = await import('../../../sync/background.js');
      if (occasion === 'push') await notePushFailure(await this.repository(), error);
      throw error;
    }
  }

  private async work(occasion: Occasion): Promise<void> {
    if (occasion === 'push') {
      const { arrivedPush, sendMissedLfs } = await import('../../../sync/push-hook/user-push.js');
      const push = await arrivedPush(await this.repository());
      if (!push) return;
      await sendMissedLfs(await this.repository(), push);
    }
    const { workInBackground } = await import('../../../sync/background.js');
    const { prepareSubjects } = await import('../../../memory/recall/build-subjects.js');
    const backstory = await this.backstory();
    await workInBackground(backstory, occasion);
    await prepareSubjects(backstory);
    if (occasion !== 'end') return;
    const { distillAtEnd } = await import('../../../assist/distill/at-end.js');
    await distillAtEnd(backstory);
  }
}
