import { counted } from '../../../base/text.js';
import type { RemoteStatus, Status } from '../../../health/status.js';
import { columns, indented } from '../../../render/layout.js';
import type { Colours } from '../../../render/output.js';
import { formerUrlLines, refusalLines } from '../../../render/sync.js';
import { byteSize, localTime } from '../../../render/values.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';

export class StatusCommand extends BackstoryCommand {
  static override paths = [['status']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.share,
    description: 'Show what is recorded, unshared and refused',
    details: 'It tells what was known at the last sync, and contacts no remote.',
    examples: [['Before you leave for the day', 'backstory status']],
  });

  protected async run(): Promise<void> {
    const status = await (await this.backstory()).status();
    this.report(status, () => statusLines(status, this.out.colours));
  }
}

function statusLines(status: Status, colours: Colours): string[] {
  const { sessions, notImported, learnings, bytes, remotes } = status;
  const toImport = `${counted(notImported, 'session')}. To record them: backstory import`;
  const privately = sessions.private > 0 ? `, ${sessions.private} of them private` : '';
  const globally = learnings.global > 0 ? `, and ${learnings.global} in your global tier` : '';
  const review = learnings.drafts > 0 ? '. To decide on them: backstory learn review' : '';
  const facts = columns([
    ['Recorded here', counted(sessions.recorded, 'session') + privately],
    ['From elsewhere', counted(sessions.total - sessions.recorded, 'session')],
    ...(notImported > 0 ? [['Not imported', toImport]] : []),
    ['Learnings', `${learnings.project} active${globally}`],
    ['Drafts', `${learnings.drafts} waiting${review}`],
    ['Size', byteSize(bytes)],
  ]);
  if (remotes.length === 0) return [...facts, '', 'Nothing is shared: there is no default remote.'];
  return [...facts, ...remotes.flatMap((remote) => remoteLines(remote, colours))];
}

function remoteLines(remote: RemoteStatus, colours: Colours): string[] {
  const { name, url, sharing, lastSync, unshared, beforeConsent, problem } = remote;
  const rows = [
    ['Sharing', sharing ? 'on' : `off. To publish your sessions: backstory share ${name}`],
    ['Last sync', lastSync ? localTime(lastSync) : 'never'],
    ['Shared', counted(remote.shared, 'session')],
    [
      'Unshared',
      counted(unshared, 'session') +
        (sharing && unshared > 0 ? '. To push now: backstory sync' : ''),
    ],
  ];
  if (beforeConsent > 0) {
    const how = `To publish them: backstory share ${name} --existing`;
    rows.push(['Withheld', `${counted(beforeConsent, 'session')} from before consent. ${how}`]);
  }
  if (problem) rows.push(['Problem', problem]);
  const left = (remote.formerUrls ?? []).flatMap((former) => formerUrlLines(name, former));
  const details = [...columns(rows), ...left, ...refusalLines(remote.refused)];
  return ['', `${colours.bold(name)}  ${url ?? ''}`.trimEnd(), ...indented(details)];
}
