import { Option } from 'clipanion';
import type { SharePlan, ShareResult } from '../../../app/share.js';
import { UsageError } from '../../../git/errors.js';
import { counted, oneLine } from '../../../model/text.js';
import type { HookSetup } from '../../../setup/pre-push-hook.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';
import { confirm } from '../../questions.js';
import { indented } from '../../render/layout.js';

export class ShareCommand extends BackstoryCommand {
  static override paths = [['share']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.share,
    description: 'Publish your sessions to a remote, with every git push',
    details: `
      Your consent is for that remote's URL, and is kept in this clone's git config.
      If the code is public, name a separate private repository.`,
    examples: [
      ['With the team, after being told what that publishes', 'backstory share origin'],
      ['Earlier sessions too, with no questions', 'backstory share origin --existing --yes'],
      ['Stop', 'backstory share --off'],
    ],
  });

  target = Option.String({ name: 'remote|url', required: false });
  existing = Option.Boolean('--existing', false, { description: 'Also publish earlier sessions' });
  asBranches = Option.Boolean('--as-branches', false, {
    description: 'For a host that takes only branches',
  });
  off = Option.Boolean('--off', false, { description: 'Stop sharing' });
  yes = Option.Boolean('-y,--yes', false, { description: 'Agree without being asked' });

  protected async run(): Promise<number> {
    const backstory = await this.backstory();
    if (this.off) {
      const stopped = await backstory.stopSharing(this.target);
      this.report({ stopped }, () => stoppedLines(stopped));
      return 0;
    }
    if (this.target === undefined) {
      throw new UsageError('Name the remote to share with.', 'For example: backstory share origin');
    }

    const plan = await backstory.planShare(this.target);
    this.tell(planLines(plan));
    let { existing } = this;
    if (!this.yes) {
      if (!(await confirm('Share your sessions there from now on?'))) return this.declined();
      const earlier = counted(plan.existing, 'earlier session');
      if (plan.existing > 0) existing ||= await confirm(`Also publish your ${earlier}?`);
    }
    const result = await backstory.share(this.target, { existing, asBranches: this.asBranches });
    this.report(result, () => resultLines(result));
    return 0;
  }
}

export class PrivateCommand extends BackstoryCommand {
  static override paths = [['private']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.share,
    description: 'Keep one session, and its forks, on this machine',
    details: "A session's end may push it, so do this while it is still going on.",
    examples: [
      ['Withhold it', 'backstory private 3f2a'],
      ['Let it be shared after all', 'backstory private 3f2a --off'],
    ],
  });

  id = Option.String({ name: 'id' });
  off = Option.Boolean('--off', false, { description: 'No longer withhold it' });

  protected async run(): Promise<void> {
    const result = await (await this.backstory()).setPrivate(this.id, !this.off);
    const id = oneLine(result.id);
    this.report(result, () => {
      if (!result.private) return [`${id} is no longer private.`];
      if (result.pushedTo.length === 0) return [`${id} is private, and stays on this machine.`];
      return [
        `${id} is private from now on, but it was already pushed to ${result.pushedTo.join(', ')}.`,
        `To remove it from there and from every clone, this one too: backstory purge ${id}`,
      ];
    });
  }
}

function planLines({ url, capture }: SharePlan): string[] {
  const more =
    capture === 'full'
      ? ['commands with the telling part of their output, and edits as patches']
      : ['commands, and the paths of edited files'];
  return [
    `Everyone who can read ${url} will be able to read, for each session:`,
    ...indented([
      "your prompts, approved plans and the agent's replies",
      ...more,
      'your git name and address, branch names, times and token counts',
    ]),
    "They can also read this project's learnings, drafts and work, earlier ones too, with their history.",
    'Secrets are redacted, but no redactor finds them all. If that repository is public, so is this.',
    '',
  ];
}

function resultLines({ remote, existing, sharesExisting, namespace, hook }: ShareResult): string[] {
  const lines = [`Sharing with ${remote}, under ${namespace}/.`];
  if (existing > 0) {
    const earlier = counted(existing, 'earlier session');
    const how = `To publish them too: backstory share ${remote} --existing`;
    lines.push(sharesExisting ? `That includes ${earlier}.` : `That leaves out ${earlier}. ${how}`);
  }
  return [
    ...lines,
    ...hookLines(hook),
    "A session's end pushes too. To withhold one: backstory private <id>",
    'To push now: backstory sync',
  ];
}

function hookLines(hook: HookSetup): string[] {
  if (hook.action === 'manual') {
    return [
      `No git hook was written, since ${hook.owner} owns them. For git push to carry the sessions,`,
      `add this to ${hook.place}:`,
      '',
      ...indented(hook.lines),
      '',
    ];
  }
  const chained = hook.action === 'chained' ? ' It runs your earlier pre-push hook first.' : '';
  return [`Every git push now carries them along, through a pre-push hook.${chained}`];
}

function stoppedLines(stopped: readonly string[]): string[] {
  if (stopped.length === 0) return ['Sharing was not on.'];
  return [`Stopped sharing with ${stopped.join(', ')}. What was already pushed stays there.`];
}
