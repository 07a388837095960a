import { Option } from 'clipanion';
import { UsageError } from '../../../base/errors.js';
import {
  sessionPlanLines,
  sessionSharedLines,
  sharedLines,
  stoppedLines,
} from '../../../render/share.js';
import { isDone } from '../../../sync/sync.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';
import { confirm } from '../../questions.js';
import { agreeToShare } from './agree.js';

export class ShareCommand extends BackstoryCommand {
  static override paths = [['share']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.share,
    description: 'Publish your sessions to a remote, with every git push',
    details: `
      Your consent is for that remote's URL, and is kept in this clone's git config.
      If the code is public, name a separate private repository.

      When it asks, it offers --pushed-only: a session is published once code that it wrote or checked
      has reached the remote. With --yes alone, every session is. A later share keeps the mode.`,
    examples: [
      ['With the team, after being told what that publishes', 'backstory share origin'],
      ['Earlier sessions too, with no questions', 'backstory share origin --existing --yes'],
      [
        "Take the team's sessions along to a new host",
        'backstory share origin --move-from git@old.example.com:shop.git',
      ],
      ['One session now, as for a handoff', 'backstory share --session 3f2a'],
      ['Stop', 'backstory share --off'],
    ],
  });

  target = Option.String({ name: 'remote|url', required: false });
  existing = Option.Boolean('--existing', false, { description: 'Also publish earlier sessions' });
  pushedOnly = Option.Boolean('--pushed-only', {
    description: 'Publish a session only once its code is pushed',
  });
  session = Option.String('--session', {
    description: 'Publish this one session now, and change nothing else',
  });
  asBranches = Option.Boolean('--as-branches', false, {
    description: 'For a host that takes only branches',
  });
  moveFrom = Option.String('--move-from', {
    description: "Also publish all that the team's old URL held",
  });
  off = Option.Boolean('--off', false, { description: 'Stop sharing' });
  yes = Option.Boolean('-y,--yes', false, { description: 'Agree without being asked' });

  protected async run(): Promise<number> {
    const backstory = await this.backstory();
    const { asBranches, moveFrom } = this;
    if (this.session !== undefined) return this.shareOne(this.session);
    if (this.off) {
      if (moveFrom !== undefined) throw new UsageError('Give --off or --move-from, but not both.');
      const stopped = await backstory.stopSharing(this.target);
      this.report({ stopped }, () => stoppedLines(stopped));
      return 0;
    }
    if (this.target === undefined) {
      throw new UsageError('Name the remote to share with.', 'For example: backstory share origin');
    }

    const { existing, pushedOnly, yes } = this;
    const options = { existing, pushedOnly, asBranches, moveFrom, ...this.network };
    const agreed = await agreeToShare(backstory, this.target, options, {
      tell: (lines) => this.tell(lines),
      asks: !yes,
      offersPushedOnly: !yes,
    });
    if (!agreed) return this.declined();
    const result = await backstory.share(this.target, agreed);
    this.report(result, () => sharedLines(result));
    return 0;
  }

  private async shareOne(name: string): Promise<number> {
    const { off, existing, asBranches, pushedOnly, moveFrom } = this;
    if (off || existing || asBranches || (pushedOnly ?? moveFrom) !== undefined) {
      throw new UsageError('--session takes only a remote and --yes.');
    }
    const backstory = await this.backstory();
    const options = { remote: this.target, ...this.network };
    const { planSessionShare } = await import('../../../sync/share-session.js');
    const plan = await planSessionShare(backstory, name, options);
    if (!plan.hasConsent) {
      this.tell(sessionPlanLines(plan));
      if (!this.yes && !(await confirm('Publish this one session there?'))) return this.declined();
    }
    const result = await backstory.shareSession(name, options);
    this.report(result, () => sessionSharedLines(plan, result));
    return isDone(result) ? 0 : 1;
  }
}
