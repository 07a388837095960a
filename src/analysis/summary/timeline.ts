const LONGEST_ACTIVE_GAP_MS = 15 * 60_000;
/** More than a summary can hold, so that a timeline never drops what the summary has room for. */
const TIMELINE_CHARACTERS = 900_000;

/** A stretch of work without a long pause, in epoch milliseconds. */
export interface Span {
  from: number;
  to: number;
}

/** Keeps the spans sorted and apart. A late event can bridge two of them. */
export function addToSpans(spans: Span[], time: number): void {
  const end = spans.findLastIndex((span) => span.from - LONGEST_ACTIVE_GAP_MS <= time) + 1;
  const start = spans.findLastIndex((span) => span.to + LONGEST_ACTIVE_GAP_MS < time) + 1;
  const near = spans.slice(start, end);
  spans.splice(start, near.length, {
    from: Math.min(time, near[0]?.from ?? time),
    to: Math.max(time, near.at(-1)?.to ?? time),
  });
}

/** The earliest items in time order, bounded in size, and a count of the rest. */
export interface Timeline<Item> {
  items: Item[];
  characters: number;
  dropped: number;
}

export function emptyTimeline<Item>(): Timeline<Item> {
  return { items: [], characters: 0, dropped: 0 };
}

export function addToTimeline<Item extends { at: string }>(
  timeline: Timeline<Item>,
  item: Item,
): void {
  const { items } = timeline;
  items.splice(items.findLastIndex((other) => other.at <= item.at) + 1, 0, item);
  timeline.characters += sizeOf(item);
  // The item that crosses the limit stays, so that no later, smaller one slips in behind a gap.
  while (timeline.characters - sizeOf(items.at(-1)) > TIMELINE_CHARACTERS) {
    timeline.characters -= sizeOf(items.pop());
    timeline.dropped += 1;
  }
}

function sizeOf(item: unknown): number {
  return JSON.stringify(item).length;
}
