import { abbreviated, counted, listed, oneLine } from '../base/text.js';
import type { RemoteStatus, RulesStatus, Status } from '../health/status.js';
import { PINNED_FILE } from '../memory/pinned/file.js';
import { columns, indented } from './layout.js';
import type { Colours } from './output.js';
import { ruleNewsLines } from './rule-news.js';
import { formerUrlLines, refusalLines } from './sync.js';
import { byteSize, localTime } from './values.js';

const SESSIONS_NAMED = 20;
const PEOPLE_NAMED = 10;

export function statusLines(status: Status, colours: Colours): string[] {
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
  const rules = status.rules ? rulesLines(status.rules, colours) : [];
  if (remotes.length === 0)
    return [...facts, ...rules, '', 'Nothing is shared: there is no default remote.'];
  return [...facts, ...rules, ...remotes.flatMap((remote) => remoteLines(remote, colours))];
}

function rulesLines({ pinned, only, problem, changes }: RulesStatus, colours: Colours): string[] {
  const lines = [];
  if (pinned > 0 || only) {
    const others = only ? " A teammate's rule acts only once it is there." : '';
    lines.push(`${counted(pinned, 'rule is', 'rules are')} pinned in ${PINNED_FILE}.${others}`);
  }
  if (problem) lines.push(problem);
  lines.push(...ruleNewsLines(changes));
  if (changes.some(({ awaitsPin }) => awaitsPin))
    lines.push('To put those up for review: backstory rules --pin');
  return lines.length > 0 ? ['', colours.bold('Rules'), ...indented(lines)] : [];
}

function remoteLines(remote: RemoteStatus, colours: Colours): string[] {
  const { name, url, sharing, lastSync, unshared, beforeConsent, problem } = remote;
  const { notPushed = 0, unsharedLearnings = 0, notSharing = [], nextPush = [] } = remote;
  const on = remote.pushedOnly ? 'on, for sessions whose code you push' : 'on';
  const learnings = unsharedLearnings > 0 ? `, ${counted(unsharedLearnings, 'learning')}` : '';
  const isDue = sharing && (unsharedLearnings > 0 || (unshared > 0 && !remote.pushedOnly));
  const step = `. To push ${remote.pushedOnly ? 'the learnings ' : ''}now: backstory sync`;
  const rows = [
    ['Sharing', sharing ? on : `off. To publish your sessions: backstory share ${name}`],
    ['Last sync', lastSync ? localTime(lastSync) : "never. To fetch your team's: backstory sync"],
    ['Shared', counted(remote.shared, 'session')],
    ['Unshared', `${counted(unshared, 'session')}${learnings}${isDue ? step : ''}`],
  ];
  if (notPushed > 0) {
    const how = 'To publish one: backstory share --session <id>';
    rows.push([
      'Staying here',
      `${counted(notPushed, 'session')} with no code on this branch or pushed. ${how}`,
    ]);
  }
  if (beforeConsent > 0) {
    const how = `To publish them: backstory share ${name} --existing`;
    rows.push(['Withheld', `${counted(beforeConsent, 'session')} from before consent. ${how}`]);
  }
  if (notSharing.length > 0) {
    const names = listed(
      notSharing.map((each) => oneLine(each, 40)),
      PEOPLE_NAMED,
    );
    rows.push([
      'Not sharing',
      `${names}: commits in the last 30 days, and no session. They run: backstory join`,
    ]);
  }
  if (problem) rows.push(['Problem', problem]);
  const left = (remote.formerUrls ?? []).flatMap((former) => formerUrlLines(name, former));
  const details = [
    ...columns(rows),
    ...left,
    ...refusalLines(remote.refused),
    ...(remote.wayOut ? [remote.wayOut] : []),
    ...nextPushLines(nextPush, colours),
  ];
  return ['', `${colours.bold(name)}  ${url ?? ''}`.trimEnd(), ...indented(details)];
}

function nextPushLines(
  sessions: NonNullable<RemoteStatus['nextPush']>,
  colours: Colours,
): string[] {
  if (sessions.length === 0) return [];
  const rows = sessions
    .slice(0, SESSIONS_NAMED)
    .map(({ id, title }) => [colours.cyan(oneLine(abbreviated(id))), oneLine(title)]);
  const more = sessions.length - rows.length;
  return [
    '',
    'The next push publishes these. To withhold one: backstory private <id>',
    ...indented([...columns(rows), ...(more > 0 ? [`and ${more} more, which --json lists`] : [])]),
  ];
}
