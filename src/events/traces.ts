/** What a session's changes leave in a file, by which they are known again without a full linking. */
import { asTyped, checksumOfKey, isTelling, keyOf } from './line-key.js';
import { standing } from './rewinds.js';
import { type EventOf, type SessionEvent } from './schema.js';

export interface Trace {
  path: string;
  time: number;
  /** Checksums of lines. Both are empty where the change's text was not stored. */
  added: string[];
  removed: string[];
  deletesFile: boolean;
}

/** So many lines of one change are no coincidence. */
const ENOUGH_LINES = 3;

export function tracesOf(events: readonly SessionEvent[]): Trace[] {
  return standing(events).flatMap((event) => {
    if (event.kind === 'edit') return traceOfEdit(event);
    if (event.kind !== 'command') return [];
    const time = Date.parse(event.at);
    return (event.wrote ?? []).map(({ path, lines }) => {
      return { path, time, added: lines.split(' '), removed: [], deletesFile: false };
    });
  });
}

export function checksumsOf(path: string, lines: readonly string[]): Set<string> {
  return new Set(asTyped(path, lines).map(keyOf).map(checksumOfKey));
}

/** Whether enough of a change's lines are among these. The person may have reworked the rest. */
export function isMostlyAmong(lines: readonly string[], among: ReadonlySet<string>): boolean {
  const found = lines.filter((line) => among.has(line)).length;
  return found > 0 && found >= Math.min(ENOUGH_LINES, lines.length / 2);
}

function traceOfEdit({ path, at, op, patch = '' }: EventOf<'edit'>): Trace {
  const side = (sign: string) => {
    const lines = patch.split('\n').filter((line) => line.startsWith(sign));
    const typed = asTyped(
      path,
      lines.map((line) => line.slice(1)),
    );
    const keys = typed.map(keyOf).filter((key) => key !== '');
    const telling = keys.filter(isTelling);
    return [...new Set(telling.length > 0 ? telling : keys)].map(checksumOfKey);
  };
  const time = Date.parse(at);
  return { path, time, added: side('+'), removed: side('-'), deletesFile: op === 'delete' };
}
