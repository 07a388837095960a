/** Gathers the sightings of many sessions into the mistakes that recur. */
import { distinct, groupBy } from '../../base/groups.js';
import { byTime } from '../../events/schema.js';
import type { Cure, Sighting } from './sighting.js';

export interface SessionSightings<Session> {
  session: Session;
  sightings: readonly Sighting[];
}

export interface RecurringMistake<Session> {
  key: string;
  /** Oldest first. */
  sightings: (Sighting & { session: Session })[];
  sessions: Session[];
  cure?: Cure;
}

/** Takes the sessions oldest first. A mistake recurs once a second session has it. */
export function recurringMistakes<Session>(
  all: readonly SessionSightings<Session>[],
): RecurringMistake<Session>[] {
  // A fork repeats its parent's events, which is no second occasion.
  const occasions = new Map<string, Sighting & { session: Session }>();
  for (const { session, sightings } of all) {
    for (const each of sightings) {
      const occasion = `${each.key} ${each.event} ${each.at}`;
      if (!occasions.has(occasion)) occasions.set(occasion, { ...each, session });
    }
  }
  const mistakes = [...groupBy(occasions.values(), ({ key }) => key)].flatMap(
    ([key, sightings]) => {
      const sessions = distinct(sightings.map(({ session }) => session));
      const cure = bestCure(sightings);
      const isMistake = sightings.some(({ kind, fault }) => kind !== 'error' || fault) || cure;
      return sessions.length > 1 && isMistake ? { key, sightings, sessions, cure } : [];
    },
  );
  return [...groupBy(mistakes, causeOf).values()].flatMap(([first, ...others]) => {
    if (!first) return [];
    const sightings = [first, ...others].flatMap((each) => each.sightings).sort(byTime);
    return { ...first, sightings, sessions: distinct(sightings.map(({ session }) => session)) };
  });
}

/** Errors of one program that have one cure are one mistake. It keeps the key of the oldest. */
function causeOf({ key, sightings: [first], cure }: RecurringMistake<unknown>): string {
  return cure && first?.kind === 'error' ? `${first.call?.split(' ')[0] ?? ''} ${cure.key}` : key;
}

/** The one that worked in most sessions. One that nothing explains must have worked in two. */
function bestCure(sightings: readonly (Sighting & { session: unknown })[]): Cure | undefined {
  const cured = sightings.flatMap(({ cure, session }) => (cure ? { cure, session } : []));
  const candidates = [...groupBy(cured, ({ cure }) => cure.key).values()].flatMap((group) => {
    const sessions = new Set(group.map(({ session }) => session)).size;
    const cure = group.at(-1)?.cure;
    return cure && (cure.isExplained || sessions > 1) ? { cure, sessions } : [];
  });
  return candidates.sort((a, b) => b.sessions - a.sessions)[0]?.cure;
}
