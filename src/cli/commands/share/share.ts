import { Option } from 'clipanion';
import { UsageError } from '../../../base/errors.js';
import { counted, oneLine } from '../../../base/text.js';
import { indented } from '../../../render/layout.js';
import { formerUrlLines } from '../../../render/sync.js';
import type { HostMove } from '../../../sync/move-host.js';
import type { HookSetup } from '../../../sync/push-hook/install.js';
import type { SharePlan, ShareResult } from '../../../sync/share.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';
import { confirm } from '../../questions.js';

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
      [
        "Take the team's sessions along to a new host",
        'backstory share origin --move-from git@old.example.com:shop.git',
      ],
      ['Stop', 'backstory share --off'],
    ],
  });

  target = Option.String({ name: 'remote|url', required: false });
  existing = Option.Boolean('--existing', false, { description: 'Also publish earlier sessions' });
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
    if (this.off) {
      if (moveFrom !== undefined) throw new UsageError('Give --off or --move-from, but not both.');
      const stopped = await backstory.stopSharing(this.target);
      this.report({ stopped }, () => stoppedLines(stopped));
      return 0;
    }
    if (this.target === undefined) {
      throw new UsageError('Name the remote to share with.', 'For example: backstory share origin');
    }

    const { planShare } = await import('../../../sync/share.js');
    const plan = await planShare(backstory, this.target, { moveFrom });
    this.tell(planLines(plan));
    let { existing } = this;
    if (!this.yes) {
      if (!(await confirm('Share your sessions there from now on?'))) return this.declined();
      const earlier = counted(plan.existing, 'earlier session');
      if (plan.existing > 0) existing ||= await confirm(`Also publish your ${earlier}?`);
    }
    const { interactive } = this.network;
    const result = await backstory.share(this.target, {
      existing,
      asBranches,
      moveFrom,
      interactive,
    });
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
      if (this.off) {
        return [
          `${id} stays private, since it shares turns with a private session or carries one on.`,
          'Run this for that one too.',
        ];
      }
      if (result.pushedTo.length === 0) return [`${id} is private, and stays on this machine.`];
      return [
        `${id} is private from now on, but it was already pushed to ${result.pushedTo.join(', ')}.`,
        `To remove it from there and from every clone, this one too: backstory purge ${id}`,
      ];
    });
  }
}

function planLines({ url, capture, moveFrom }: SharePlan): string[] {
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
    ...(moveFrom === undefined
      ? []
      : [
          `They can also read all that ${moveFrom} held, with your teammates' sessions and learnings.`,
        ]),
    'Secrets are redacted, but no redactor finds them all. If that repository is public, so is this.',
    '',
  ];
}

function resultLines(result: ShareResult): string[] {
  const { remote, existing, sharesExisting, namespace, hook, moved, formerUrls = [] } = result;
  const lines = [`Sharing with ${remote}, under ${namespace}/.`];
  if (existing > 0) {
    const earlier = counted(existing, 'earlier session');
    const how = `To publish them too: backstory share ${remote} --existing`;
    lines.push(sharesExisting ? `That includes ${earlier}.` : `That leaves out ${earlier}. ${how}`);
  }
  return [
    ...lines,
    ...(moved ? moveLines(moved) : []),
    ...formerUrls.flatMap((url) => formerUrlLines(remote, url)),
    ...hookLines(hook),
    "A session's end pushes too. To withhold one: backstory private <id>",
    'To push now: backstory sync',
  ];
}

function moveLines({ from, sessions, private: withheld, notHeld, problem }: HostMove): string[] {
  const lines = [
    `The next sync pushes ${counted(sessions, 'session')} from ${from}, with its memory and deletions.`,
  ];
  if (problem) lines.push(`${problem}. So only what this clone had fetched goes.`);
  if (notHeld > 0) {
    lines.push(
      `That leaves out ${counted(notHeld, 'session')} that this clone lacks, and no longer lists. A teammate adds what they have with the same command.`,
    );
  }
  if (withheld > 0) lines.push(`That leaves out ${counted(withheld, 'private session')}.`);
  return lines;
}

function hookLines(hook: HookSetup): string[] {
  if (hook.action === 'manual') {
    return [
      `This git needs a hook file, and ${hook.owner} leaves no place for ours.`,
      `For git push to carry the sessions, use git 2.54 or newer, or add this to ${hook.place}:`,
      '',
      ...indented(hook.lines),
      '',
    ];
  }
  return ['From now on git push carries them along. Your own hooks stay as they are.'];
}

function stoppedLines(stopped: readonly string[]): string[] {
  if (stopped.length === 0) return ['Sharing was not on.'];
  return [`Stopped sharing with ${stopped.join(', ')}. What was already pushed stays there.`];
}
