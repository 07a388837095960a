import { abbreviated, counted, oneLine } from '../base/text.js';
import type { HostMove } from '../sync/move-host.js';
import type { HookSetup } from '../sync/push-hook/install.js';
import type { SessionSharePlan } from '../sync/share-session.js';
import type { SharePlan, ShareResult } from '../sync/share.js';
import { isDone, type SyncResult } from '../sync/sync.js';
import { indented } from './layout.js';
import { blockedLines, formerUrlLines, refusalLines } from './sync.js';

const REDACTION =
  'Secrets are redacted, but no redactor finds them all. If that repository is public, so is this.';

export function sessionPlanLines({ id, title, url }: SessionSharePlan): string[] {
  return [
    `Everyone who can read ${url} will be able to read all of ${oneLine(abbreviated(id))}, "${oneLine(title)}":`,
    'its prompts, replies, commands and edits, with your git name and address.',
    REDACTION,
    '',
  ];
}

export function sessionSharedLines({ id, title }: SessionSharePlan, result: SyncResult): string[] {
  const name = oneLine(abbreviated(id));
  if (!isDone(result)) {
    const why = result.problem
      ? [`${result.problem}.`]
      : [...refusalLines(result.refused), ...blockedLines(result.blocked)];
    return [...why, `${name} may not have arrived. Run this again.`];
  }
  const done = result.pushed.includes(id) ? `Published ${name} on` : `${name} is already on`;
  return [
    `${done} ${result.remote}: "${oneLine(title)}"`,
    `A teammate carries on with: backstory resume ${name}`,
  ];
}

export function planLines({ url, capture, moveFrom, waitsForCodeOn }: SharePlan): string[] {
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
    waitsForCodeOn === undefined
      ? 'Every session is published, also one that is only talk. For less, add --pushed-only.'
      : `A session is published only once code that it wrote or checked has reached ${waitsForCodeOn}. Talk that changed nothing stays here.`,
    REDACTION,
    '',
  ];
}

export function sharedLines(result: ShareResult): string[] {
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
    result.waitsForCodeOn
      ? 'To see what the next push will publish: backstory status'
      : "A session's end pushes too. To push now: backstory sync",
    'To withhold a session, type "backstory private" in the agent. For one prompt, start it with [private].',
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

export function stoppedLines(stopped: readonly string[]): string[] {
  if (stopped.length === 0) return ['Sharing was not on.'];
  return [`Stopped sharing with ${stopped.join(', ')}. What was already pushed stays there.`];
}
