import { signatureOf } from '../../analysis/loops/signature.js';
import { matchesPath } from '../../base/glob/path-pattern.js';
import type { RecallTable } from './table.js';

/** A note that fits the moment, and why. */
export interface Match {
  note: number;
  score: number;
  why: string;
}

const OUTPUT_LINES_AT_EACH_END = 100;

export function byScore(a: Omit<Match, 'why'>, b: Omit<Match, 'why'>): number {
  return b.score - a.score || a.note - b.note;
}

export function matchesForPath(table: RecallTable, path: string): Match[] {
  const names = new Set(['', ...path.split('/')]);
  return [...names]
    .flatMap((name) => table.get(`path ${name}`) ?? [])
    .filter(([, pattern]) => matchesPath(pattern, path))
    .sort(([a], [b]) => a - b)
    .map(([note, pattern]) => ({ note, score: 1, why: `applies to ${pattern}` }));
}

export function matchesForOutput(table: RecallTable, output: string): Match[] {
  const lines = output.split('\n');
  const ends = [
    ...lines.slice(0, OUTPUT_LINES_AT_EACH_END),
    ...lines.slice(-OUTPUT_LINES_AT_EACH_END),
  ];
  return [...new Set(ends)].flatMap((line) => {
    const signature = signatureOf(line);
    const notes = signature === undefined ? [] : (table.get(`error ${signature}`) ?? []);
    return notes.map((note) => ({ note, score: 1, why: 'is the fix for this error' }));
  });
}

export function standingRules(table: RecallTable): Match[] {
  return (table.get('standing') ?? []).map((note) => ({
    note,
    score: 1,
    why: 'is a standing rule',
  }));
}
