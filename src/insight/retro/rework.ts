import type { EventOf, SessionEvent } from '../../events/schema.js';
import { discardedBy } from '../../shell/git-effects.js';
import { groupedBy, sumOf } from '../counting.js';

export interface Reverted {
  path: string;
  how: string;
  /** Lines that the session had changed. */
  lines: number;
  event: string;
  at: string;
}

export interface Churn {
  path: string;
  edits: number;
  /** Lines that the session added and then removed or replaced. */
  rewritten: number;
}

export interface Collision {
  path: string;
  session: string;
  author: string;
  minutesApart: number;
}

type Edit = EventOf<'edit'>;

/** A line or two that come and go are an experiment, and no lost work. */
const FEWEST_REVERTED = 3;
const FEWEST_EDITS = 5;
const FEWEST_REWRITTEN = 10;
const COLLIDE_WITHIN_MS = 30 * 60_000;

/** Work that the session did, and then took back. */
export function revertedIn(events: readonly SessionEvent[]): Reverted[] {
  const reverted: Reverted[] = [];
  const uncommitted = new Map<string, Edit[]>();
  const undo = (path: string, how: string, edits: readonly Edit[], { id, at }: SessionEvent) => {
    const lines = sumOf(edits, ({ added, removed }) => Math.max(added, removed));
    const same = reverted.find((each) => each.path === path && each.how === how);
    if (same) same.lines += lines;
    else reverted.push({ path, how, lines, event: id, at });
  };

  for (const event of events) {
    if (event.kind === 'commit') uncommitted.clear();
    if (event.kind === 'command' && !event.failed && event.kinds.includes('git')) {
      const discards = discardedBy(event);
      for (const [path, edits] of [...uncommitted].filter(([each]) => discards(each))) {
        undo(path, 'discarded with git', edits, event);
        uncommitted.delete(path);
      }
    }
    if (event.kind !== 'edit' || event.withheld === 'ignored') continue;
    const earlier = uncommitted.get(event.path) ?? [];
    const undone = earlier.findLast((edit) => isInverse(edit, event));
    if (undone) undo(event.path, 'edited back', [undone], event);
    else if (event.op === 'delete' && earlier[0]?.op === 'write')
      undo(event.path, 'written, then deleted', earlier, event);
    const standing = undone ? earlier.filter((edit) => edit !== undone) : [...earlier, event];
    uncommitted.set(event.path, event.op === 'delete' ? [] : standing);
  }
  return reverted.filter(({ lines }) => lines >= FEWEST_REVERTED);
}

/** Many edits are no churn, unless they undo each other. */
export function churnIn(events: readonly SessionEvent[]): Churn[] {
  const edits = events.filter((event) => event.kind === 'edit');
  return groupedBy(edits, ({ path }) => path)
    .map(([path, own]) => ({ path, edits: own.length, rewritten: rewrittenLines(own) }))
    .filter((file) => file.edits >= FEWEST_EDITS && file.rewritten >= FEWEST_REWRITTEN)
    .sort((a, b) => b.rewritten - a.rewritten);
}

/** Files that another session, running meanwhile, edited at about the same time. */
export function collisionsWith(
  events: readonly SessionEvent[],
  other: { id: string; author: string },
  theirs: readonly SessionEvent[],
): Collision[] {
  const ours = events.filter((event) => event.kind === 'edit');
  // A fork's copy of an edit is the same edit.
  const copied = new Set(ours.map(({ id, at }) => `${id} ${at}`));
  const foreign = theirs
    .filter((event) => event.kind === 'edit')
    .filter(({ id, at }) => !copied.has(`${id} ${at}`));
  return groupedBy(foreign, ({ path }) => path).flatMap(([path, edits]) => {
    const times = ours.filter((edit) => edit.path === path).map(({ at }) => Date.parse(at));
    const gap = edits.reduce(
      (least, { at }) => Math.min(least, ...times.map((time) => Math.abs(time - Date.parse(at)))),
      Infinity,
    );
    return gap <= COLLIDE_WITHIN_MS
      ? { path, session: other.id, author: other.author, minutesApart: Math.round(gap / 60_000) }
      : [];
  });
}

function side({ patch = '' }: Edit, sign: '+' | '-'): string[] {
  return patch
    .split('\n')
    .filter((line) => line.startsWith(sign))
    .map((line) => line.slice(1).trim());
}

function isInverse(earlier: Edit, later: Edit): boolean {
  const [added, removed] = [side(earlier, '+').join('\n'), side(earlier, '-').join('\n')];
  return (
    added !== removed &&
    added === side(later, '-').join('\n') &&
    removed === side(later, '+').join('\n')
  );
}

function rewrittenLines(edits: readonly Edit[]): number {
  const own = new Set<string>();
  let rewritten = 0;
  for (const edit of edits) {
    const added = new Set(side(edit, '+'));
    rewritten += side(edit, '-').filter(
      (line) => line.length > 3 && !added.has(line) && own.delete(line),
    ).length;
    for (const line of added) own.add(line);
  }
  return rewritten;
}
