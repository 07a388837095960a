const SHORT_ID_LENGTH = 8;

/** In the reader's time zone. */
export function localTime(time: string): string {
  const date = new Date(time);
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 16).replace('T', ' ');
}

export function duration(minutes: number): string {
  if (minutes < 1) return '<1m';
  if (minutes < 60) return `${Math.round(minutes)}m`;
  if (minutes < 48 * 60) return `${Math.round(minutes / 6) / 10}h`;
  return `${Math.round(minutes / (24 * 60))}d`;
}

/** Work is not counted in days. */
export function workTime(minutes: number): string {
  return minutes < 600 ? duration(minutes) : `${Math.round(minutes / 60)}h`;
}

export function byteSize(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  if (bytes < 1e6) return `${Math.round(bytes / 1e3)} KB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

/** Gives each id the shortest start that tells it from the others. */
export function shortIds(ids: readonly string[]): (id: string) => string {
  const sorted = [...new Set(ids)].sort();
  const lengths = new Map(
    sorted.map((id, position) => {
      const neighbours = [sorted[position - 1] ?? '', sorted[position + 1] ?? ''];
      const shared = neighbours.map((other) => sharedLength(id, other));
      return [id, Math.max(SHORT_ID_LENGTH, ...shared.map((length) => length + 1))];
    }),
  );
  return (id) => id.slice(0, lengths.get(id) ?? SHORT_ID_LENGTH);
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
