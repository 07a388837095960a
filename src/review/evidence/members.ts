/** Which sessions belong to a change: those that wrote a real part of it, made its commits, or checked it. */
import { distinct } from '../../base/groups.js';
import { isTelling, keyOf } from '../../events/line-key.js';
import type { SessionEvent } from '../../events/schema.js';
import type { SessionRecord } from '../../store/index/record.js';
import type { DirectLink } from '../links/linker.js';
import type { Range } from '../range.js';
import type { ReviewedFile } from './evidence.js';

/** What ties one session to the diff. */
export interface Tie {
  record: SessionRecord;
  events: SessionEvent[];
  /** The ids of the events that wrote its lines or made its commits. */
  deeds: Set<string>;
}

const DAY_MS = 24 * 60 * 60_000;
/** Work is committed this soon after it was written, as a rule. */
const SOON_MS = 2 * DAY_MS;
/** So many new lines are no chance match, if they are also this share of the change. */
const REAL_PARTS = [
  { lines: 20, share: 0.1 },
  { lines: 8, share: 0.5 },
];
const FEWEST_FROM_ANOTHER_BRANCH = 3;
const LEAST_OLD_SHARE = 0.2;

/** Of the linked sessions, those that are here by more than chance, and the branches of their work. */
export function realTies(
  ties: readonly Tie[],
  files: readonly ReviewedFile[],
  range: Range,
  direct: readonly DirectLink[],
) {
  const written = files.flatMap(newLinesOf);
  const weighed = ties.map((tie) => {
    const own = written.filter((writing) => writing?.record === tie.record);
    const share = own.length / Math.max(1, written.length);
    const deeds = tie.events.filter(({ id }) => tie.deeds.has(id));
    const isSoon = deeds.some(({ at }) =>
      range.commits.some(({ authoredAt }) => Math.abs(authoredAt - Date.parse(at)) < SOON_MS),
    );
    const branches = distinct(deeds.map((deed) => branchAt(tie.events, deed.at))).filter(
      (name) => !range.sharedBranches.includes(name),
    );
    const isSure =
      direct.some(({ record }) => record === tie.record) ||
      REAL_PARTS.some((part) => own.length >= part.lines && share >= part.share) ||
      (isSoon && (own.length >= FEWEST_FROM_ANOTHER_BRANCH || share >= LEAST_OLD_SHARE));
    return { tie, share, isSoon, branches, isSure };
  });
  const branches = new Set([
    ...range.ownBranches,
    ...weighed.flatMap((each) => (each.isSure ? each.branches : [])),
  ]);
  const real = weighed.filter((each) => {
    if (each.isSure || each.branches.some((name) => branches.has(name))) return true;
    if (each.branches.length > 0) return each.isSoon && branches.size === 0;
    return each.isSoon || each.share >= LEAST_OLD_SHARE;
  });
  for (const name of real.flatMap((each) => each.branches)) branches.add(name);
  return { ties: real.map(({ tie }) => tie), branches };
}

/** For each telling line that the file did not have before, what wrote it. */
function newLinesOf({ added, before, after, links, isGenerated }: ReviewedFile) {
  if (isGenerated) return [];
  const old = new Set(before.map(keyOf));
  return added.flatMap((position) => {
    const key = keyOf(after[position] ?? '');
    return isTelling(key) && !old.has(key) ? [links.get(position)] : [];
  });
}

/** The last branch that the session had come to by then, or else its first. */
function branchAt(events: readonly SessionEvent[], at: string): string | undefined {
  const seen = events.flatMap((event) =>
    (event.kind === 'head' || event.kind === 'commit') && event.branch ? event : [],
  );
  return (seen.findLast((event) => event.at <= at) ?? seen[0])?.branch;
}

/** For a session that left no line: it checked the code, or changed it in a way that leaves none. */
export function takesPart(events: readonly SessionEvent[], paths: ReadonlySet<string>): boolean {
  return events.some((event) =>
    event.kind === 'command'
      ? event.kinds.some((kind) => kind === 'test' || kind === 'build' || kind === 'lint')
      : leavesNoLine(event, paths),
  );
}

export function leavesNoLine(event: SessionEvent, paths: ReadonlySet<string>): boolean {
  return event.kind === 'edit' && paths.has(event.path) && (!event.patch || event.added === 0);
}
