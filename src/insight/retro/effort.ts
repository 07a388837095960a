import { isBookkeeping, type SessionEvent } from '../../events/schema.js';
import { rounded } from '../counting.js';

export const ACTIVITIES = [
  'reading',
  'editing',
  'testing',
  'building',
  'other commands',
  'answering',
] as const;
export type Activity = (typeof ACTIVITIES)[number];

/** A longer gap is a person who was away, and no work. */
const LONGEST_STEP_MS = 5 * 60_000;

/** The time that led up to each event, in which the agent thought and its tool ran. */
export function stepsOf(events: readonly SessionEvent[]): { event: SessionEvent; ms: number }[] {
  const acts = events.filter((event) => !isBookkeeping(event) && event.kind !== 'usage');
  return acts.flatMap((event, position) => {
    if (!activityOf(event)) return [];
    const gap = Date.parse(event.at) - Date.parse(acts[position - 1]?.at ?? event.at);
    return { event, ms: Math.min(gap, LONGEST_STEP_MS) };
  });
}

/** Minutes by activity, most first. Waiting for the person is left out. */
export function effortOf(
  events: readonly SessionEvent[],
): { activity: Activity; minutes: number }[] {
  const times = new Map<Activity | undefined, number>();
  for (const { event, ms } of stepsOf(events))
    times.set(activityOf(event), (times.get(activityOf(event)) ?? 0) + ms);
  return ACTIVITIES.map((activity) => ({
    activity,
    minutes: rounded((times.get(activity) ?? 0) / 60_000),
  }))
    .filter(({ minutes }) => minutes > 0)
    .sort((a, b) => b.minutes - a.minutes);
}

function activityOf(event: SessionEvent): Activity | undefined {
  if (event.kind === 'read' || event.kind === 'tool') return 'reading';
  if (event.kind === 'edit') return 'editing';
  if (event.kind === 'reply') return 'answering';
  if (event.kind !== 'command') return undefined;
  if (event.kinds.includes('test')) return 'testing';
  return event.kinds.includes('build') || event.kinds.includes('lint')
    ? 'building'
    : 'other commands';
}
