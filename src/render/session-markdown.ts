/** One session, for a pull request or a ticket. */
import picocolors from 'picocolors';
import { ownWords } from '../analysis/corrections/own-words.js';
import { planTitle } from '../analysis/summary/clues.js';
import { requestsOf } from '../analysis/summary/requests.js';
import { reviewNotes } from '../analysis/summary/review-notes.js';
import type { Summary } from '../analysis/summary/schema.js';
import { workName } from '../analysis/summary/work-name.js';
import { distinct } from '../base/groups.js';
import { nameOf } from '../base/identity.js';
import { abbreviated, counted, printable } from '../base/text.js';
import { standing } from '../events/rewinds.js';
import { splitTurns, type SessionEvent } from '../events/schema.js';
import { firstLineOf, stepOf } from '../events/step.js';
import { sumOf } from '../insight/counting.js';
import { code, paragraph, prose } from '../review/formats/markdown.js';
import { descriptionOf } from '../store/index/record.js';
import { diffLines, turnLines } from './turns.js';
import { workTime } from './values.js';

const REQUESTS_SHOWN = 3;
const COMMITS_SHOWN = 20;
const FILES_SHOWN = 20;
const COMMANDS_SHOWN = 3;
const SHORTEST_ACCOUNT = 80;
const NO_COLOURS = picocolors.createColors(false);

export function sessionMarkdown(
  { summary, events }: { summary: Summary; events: readonly SessionEvent[] },
  wanted: { turns: boolean; diff: boolean },
): string[] {
  const { session, commits, omitted } = summary;
  const kept = standing(events);
  const requests = requestsIn(kept);
  // An amended commit is recorded again, under its new id.
  const latest = new Map(commits.map((commit) => [commit.subject, commit]));
  const committed = [...latest.values()].map(
    ({ sha, subject }) => `${code(sha.slice(0, 7))} ${prose(subject)}`,
  );
  const edits = kept.filter((event) => event.kind === 'edit');
  return [
    `### ${prose(workName([descriptionOf(summary)]))}`,
    '',
    paragraph(session.summary),
    ...list('Asked', requests.map(paragraph), REQUESTS_SHOWN),
    ...list('Commits', committed, COMMITS_SHOWN, omitted?.commits),
    ...list('Changes', changeItems(summary), FILES_SHOWN, omitted?.files),
    ...list('Checks', checkItems(summary), Infinity),
    ...folded("The agent's account of its main change", 'text', accountIn(kept)),
    ...(wanted.turns
      ? folded('Conversation', 'text', turnLines(splitTurns(events), NO_COLOURS, wanted.diff))
      : []),
    ...(wanted.diff && !wanted.turns
      ? folded('Patches', 'diff', diffLines(edits, NO_COLOURS))
      : []),
    '',
    `<sub>${origin(summary)}</sub>`,
  ];
}

/** After the first, "go on" and "address the comments" tell a reader nothing. */
function requestsIn(events: readonly SessionEvent[]): string[] {
  const requests: string[] = [];
  for (const event of events.filter(({ subagent }) => subagent === undefined)) {
    const plan = event.kind === 'plan' ? planTitle(event.text) : undefined;
    if (plan) requests.push(`A plan: ${plan}`);
    if (event.kind !== 'prompt') continue;
    const words = ownWords({ ...event, command: undefined });
    const [request] = requestsOf([{ ...event, text: words }]);
    const isTelling = request?.clear && !request.pointsElsewhere;
    if (words !== '' && (isTelling || requests.length === 0)) requests.push(words);
  }
  return distinct(requests);
}

/** The words that closed the turn which changed most lines. "Done." is no account. */
function accountIn(events: readonly SessionEvent[]): string[] {
  const linesOf = (turn: readonly SessionEvent[]) =>
    sumOf(turn, (event) => (event.kind === 'edit' ? event.added + event.removed : 0));
  const [main = []] = splitTurns(events)
    .filter((turn) => linesOf(turn) > 0)
    .sort((a, b) => linesOf(b) - linesOf(a));
  const last = main.findLast((event) => stepOf(event) && event.subagent === undefined);
  return last?.kind === 'reply' && last.text.length >= SHORTEST_ACCOUNT ? [last.text.trim()] : [];
}

/** The largest first. */
function changeItems({ changes }: Summary): string[] {
  return changes.files
    .filter(({ ignored }) => !ignored)
    .sort((a, b) => b.added + b.removed - (a.added + a.removed))
    .map(({ path, editSummary }) => `${code(path)}: ${prose(editSummary)}`);
}

function checkItems(summary: Summary): string[] {
  const notes = reviewNotes(summary).map(
    ({ level, text }) => `${level === 'warn' ? '**Note:** ' : ''}${prose(text)}`,
  );
  const runs = distinct(summary.activity.commands.test.map(firstLineOf)).slice(-COMMANDS_SHOWN);
  return [...notes, ...runs.map((command) => `Ran ${code(command)}`)];
}

function origin({ session }: Summary): string {
  const { id, agent, author, branch, start, turns, active_minutes: minutes } = session;
  const where = branch === null ? '' : ` on ${code(branch)}`;
  const size = `${counted(turns, 'turn')} in ${prose(workTime(minutes))}`;
  const who = `${prose(nameOf(author))} with ${prose(agent)}`;
  return `Session ${code(abbreviated(id))}: ${who}${where}, ${start.slice(0, 10)}, ${size}.`;
}

function list(title: string, items: readonly string[], most: number, omitted = 0): string[] {
  if (items.length === 0) return [];
  const shown = items.slice(0, most);
  const more = items.length + omitted - shown.length;
  if (more > 0) shown.push(`and ${more} more`);
  return ['', `#### ${title}`, '', ...shown.map((item) => `- ${item}`)];
}

/** The fence is longer than any in the text, which therefore cannot end it. */
function folded(title: string, language: string, lines: readonly string[]): string[] {
  if (lines.length === 0) return [];
  const text = printable(lines.join('\n'));
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  const block = [fence + language, text, fence];
  return ['', `<details><summary>${title}</summary>`, '', ...block, '', '</details>'];
}
