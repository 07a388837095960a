/** The part of a session that served one change. It may have done other work before and after. */
import { changesCode } from '../../analysis/checks/code-changes.js';
import { type SessionEvent, splitTurns } from '../../events/schema.js';

export interface Bounds {
  /** The ids of its events that wrote the diff's lines or made its commits. */
  deeds: ReadonlySet<string>;
  paths: ReadonlySet<string>;
  /** When the commit that the diff starts from was written, and when its head was committed. */
  since: string;
  until: string;
  /** The branches of this work, and those that everyone uses. */
  isOwnOrShared: (branch: string) => boolean;
}

export function servedEvents(events: readonly SessionEvent[], bounds: Bounds): SessionEvent[] {
  const turns = splitTurns(events);
  const hasDeed = (turn: readonly SessionEvent[]) => turn.some(({ id }) => bounds.deeds.has(id));
  const [first, last] = [turns.findIndex(hasDeed), turns.findLastIndex(hasDeed)];
  const earlier = first < 0 ? turns : turns.slice(0, first);
  const start = earlier.findLastIndex((turn) => endsOtherWork(turn, bounds, first >= 0)) + 1;
  const kept = turns.slice(start, endOf(turns, Math.max(start, last + 1), bounds)).flat();

  // Once code is changed after the last commit, what follows is about other code than the diff's.
  const movedOn = kept.findIndex((event) => movesOn(event, bounds.until));
  return withoutLaterTalk(movedOn < 0 ? kept : kept.slice(0, movedOn), bounds);
}

export function movesOn(event: SessionEvent, until: string): boolean {
  return event.kind === 'edit' && event.at > until && changesCode(event);
}

/** It changed code before the diff's base was written, or committed before any of the diff was. */
function endsOtherWork(turn: readonly SessionEvent[], { since }: Bounds, isBeforeDeeds: boolean) {
  return turn.some((event) =>
    event.kind === 'commit'
      ? isBeforeDeeds || event.at <= since
      : event.kind === 'edit' && event.at < since && changesCode(event),
  );
}

/** The first turn from `start` on that goes to another branch, or to other files after a commit. */
function endOf(turns: readonly SessionEvent[][], start: number, bounds: Bounds): number {
  const commits = (turn: readonly SessionEvent[] = []) =>
    turn.some(({ kind }) => kind === 'commit');
  let hasCommitted = commits(turns[start - 1]);
  for (const [offset, turn] of turns.slice(start).entries()) {
    const edits = turn.filter((event) => event.kind === 'edit').filter(changesCode);
    const isOther = edits.length > 0 && !edits.some(({ path }) => bounds.paths.has(path));
    const switches = turn.some(
      (event) => event.kind === 'head' && event.branch && !bounds.isOwnOrShared(event.branch),
    );
    if (isOther && (hasCommitted || switches)) return start + offset;
    hasCommitted ||= commits(turn);
  }
  return turns.length;
}

/** After the last commit, only the turns up to the last check or use of git still serve it. */
function withoutLaterTalk(
  events: readonly SessionEvent[],
  { until, deeds }: Bounds,
): SessionEvent[] {
  const turns = splitTurns(events);
  const serves = (event: SessionEvent) =>
    event.at <= until ||
    deeds.has(event.id) ||
    (event.kind === 'command' && event.kinds.some((kind) => kind !== 'other'));
  return turns.slice(0, turns.findLastIndex((turn) => turn.some(serves)) + 1).flat();
}
