import { identityOf } from '../../base/identity.js';
import type { Arrival, Subject } from './subject.js';
import type { Writing } from './writings.js';

/** How good a writing's case for a line is, the best first. */
export const GROUNDS = [
  'surroundings',
  'few-lines',
  'overwrite',
  'command',
  'short-lines',
  'effect',
] as const;

export interface Claim {
  position: number;
  writing: Writing;
  grounds: (typeof GROUNDS)[number];
}

/** Whether the session is of the person who committed the line. */
export function isOwn({ record }: Writing, arrival: Arrival | undefined): boolean {
  const person = identityOf(record.author);
  return arrival?.authors.some((author) => identityOf(author) === person) ?? false;
}

export function isInTime({ time }: Writing, arrival: Arrival | undefined): boolean {
  return arrival !== undefined && time <= arrival.by;
}

export function needsAmend({ time }: Writing, arrival: Arrival | undefined): boolean {
  return arrival === undefined || time > (arrival.firstBy ?? arrival.by);
}

/**
 * For a writing that shows old text along with the new: of the lines that it fits, those that its
 * person committed next.
 */
export function committedNext(subject: Subject, writing: Writing, positions: readonly number[]) {
  const timeOf = (position: number) => {
    const arrival = subject.arrivals.get(position);
    return arrival?.firstBy ?? arrival?.by ?? Infinity;
  };
  const later = positions.filter((position) => {
    const arrival = subject.arrivals.get(position);
    return !needsAmend(writing, arrival) && isOwn(writing, arrival);
  });
  const next = later.reduce((least, position) => Math.min(least, timeOf(position)), Infinity);
  return later.filter((position) => timeOf(position) === next);
}
