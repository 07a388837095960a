/** Pieces of work, as `digest`, `weekly` and `graph` tell them. */
import { distinct } from '../base/groups.js';
import { abbreviated, counted, listed, oneLine } from '../base/text.js';
import type { PieceOfWork } from '../insight/work/pieces.js';
import { code, paragraph, prose } from '../review/formats/markdown.js';
import type { Colours } from './output.js';
import { localTime, workTime } from './values.js';

const PEOPLE_NAMED = 3;
const SESSIONS_NAMED = 3;
const LONGEST_BRANCH = 48;

const HEADINGS = {
  unfinished: 'Left unfinished',
  merged: 'Merged',
  open: 'Not merged yet',
  direct: 'On the default branch, or on none',
  unknown: 'On branches with no sign of a merge here',
  'no-changes': 'Questions and reviews, with no changes',
};

const MERGES: Partial<Record<PieceOfWork['outcome'], string>> = {
  merged: 'merged',
  open: 'not merged',
};

const TESTS = {
  passed: 'tests passed',
  failed: 'last test run failed',
  stale: 'last edit untested',
  unclear: 'test result unknown',
  'not-run': 'no tests run',
};

/** The sections that have any work, each with its weightiest first. */
export function byOutcome(work: readonly PieceOfWork[]) {
  const weightOf = ({ files, minutes }: PieceOfWork) => Math.sqrt(1 + files) * (1 + minutes);
  const sorted = work.toSorted((a, b) => weightOf(b) - weightOf(a));
  return Object.entries(HEADINGS).flatMap(([key, heading]) => {
    const pieces = sorted.filter((each) => (each.unfinished ? 'unfinished' : each.outcome) === key);
    return pieces.length > 0 ? { heading, pieces } : [];
  });
}

/** Such as "merged in #12, 3 commits, tests passed". */
export function whatCameOf(piece: PieceOfWork): string {
  const { outcome, pullRequest, unfinished, commits, files, tests, end } = piece;
  if (outcome === 'no-changes') return '';
  const parts = [
    pullRequest ? `merged in #${pullRequest}` : MERGES[outcome],
    commits > 0 ? counted(commits, 'commit') : `${counted(files, 'file')} changed`,
    unfinished === 'uncommitted' && 'not committed',
    tests && TESTS[tests],
    unfinished === 'idle' && `idle since ${localTime(end).slice(0, 10)}`,
  ];
  return parts.filter(Boolean).join(', ');
}

/** What is the same for all the work need not be said of each piece. */
export function varyingIn(work: readonly PieceOfWork[]) {
  return {
    people: distinct(work.flatMap(({ people }) => people)).length > 1,
    project: distinct(work.map(({ project }) => project)).length > 1,
  };
}

type Varying = ReturnType<typeof varyingIn>;

function effortOf({ sessions, minutes, people, project }: PieceOfWork, varying: Varying): string {
  const time = workTime(minutes);
  return [
    sessions.length > 1 ? `${time} in ${sessions.length} sessions` : time,
    ...(varying.people && people.length > 0 ? [`by ${listed(people, PEOPLE_NAMED)}`] : []),
    ...(varying.project ? [`in ${project}`] : []),
  ].join(' ');
}

/** Of its sessions that changed anything, those that add something to its name. */
function otherSessions({ name, sessions }: PieceOfWork) {
  const changing = sessions.filter(({ hasChanges }) => hasChanges);
  const byName = new Map(changing.map((session) => [session.name, session]));
  byName.delete(name);
  const others = changing.length > 1 ? [...byName.values()] : [];
  const shown = others.slice(0, SESSIONS_NAMED);
  return { shown, more: others.length - shown.length };
}

export function pieceLines(
  piece: PieceOfWork,
  layout: { varying: Varying; colours: Colours; width: number; note?: string },
): string[] {
  const { varying, colours, width, note } = layout;
  const row = (id: string, name: string, indent: number) =>
    `${colours.cyan(oneLine(abbreviated(id)).padEnd(8))}  ${oneLine(name, width - 10 - indent)}`;
  const { sessions, pullRequest } = piece;
  const lead = sessions.find(({ name }) => name === piece.name || sessions.length === 1);
  const title = row(lead?.id ?? (pullRequest ? `#${pullRequest}` : ''), piece.name, 0);
  if (piece.outcome === 'no-changes') return [title];
  const where = piece.branch === null ? '' : `${oneLine(piece.branch, LONGEST_BRANCH)}: `;
  const facts = [whatCameOf(piece), effortOf(piece, varying), note].filter(Boolean).join('; ');
  const { shown, more } = otherSessions(piece);
  const details = [
    colours.dim(oneLine(where + facts)),
    ...shown.map(({ id, name }) => row(id, name, 10)),
    ...(more > 0 ? [colours.dim(`and ${more} more`)] : []),
  ];
  return [title, ...details.map((line) => ' '.repeat(10) + line)];
}

export function pieceMarkdown(piece: PieceOfWork, varying: Varying): string[] {
  const effort = effortOf(piece, { ...varying, people: true });
  const facts = prose([whatCameOf(piece), effort].filter(Boolean).join('; '));
  const where = piece.branch === null ? '' : ` (${code(piece.branch)})`;
  const { shown, more } = otherSessions(piece);
  return [
    `- **${prose(piece.name)}**${where}: ${facts}`,
    ...shown.map(({ name }) => `  - ${paragraph(name)}`),
    ...(more > 0 ? [`  - and ${more} more`] : []),
  ];
}
