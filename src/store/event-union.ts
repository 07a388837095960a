import { shortHash } from '../base/hash.js';
import { asObject, asString, parseJson } from '../base/json.js';
import { baseName } from '../base/text.js';
import { byTime, type SessionEvent } from '../events/schema.js';
import type { TreeFile } from '../git/object-reader.js';
import { wordsOf } from './known-events.js';
import {
  MAX_SESSION_BYTES,
  parseEvent,
  type SessionHeader,
  type ShadowBranch,
} from './shadow-branch.js';

interface Line {
  text: string;
  at: string;
  /** Undefined for a kind that this version does not know, which is carried along. */
  event: SessionEvent | undefined;
  holders: Set<ShadowBranch>;
}

export interface UnitedChunk {
  source: TreeFile;
  lines: string[];
  firstAt: string;
  /** No line of the source was left out. */
  isWhole: boolean;
}

export interface EventUnion {
  header: SessionHeader;
  chunks: UnitedChunk[];
  /** In time order. */
  events: SessionEvent[];
  /** The branches that hold exactly these events. */
  complete: ShadowBranch[];
}

/** A hook fires within moments of the transcript line that says the same. */
const TWIN_DISTANCE_MS = 120_000;

/**
 * The union of several versions of one session, by event id, without the events at or before
 * `through`. The order of the versions makes no difference.
 */
export async function uniteEvents(
  branches: readonly [ShadowBranch, ...ShadowBranch[]],
  through = '',
): Promise<EventUnion> {
  const byId = new Map<string, Line>();
  const chunks = new Map<string, { source: TreeFile; texts: string[] }>();
  const lineCounts = new Map<ShadowBranch, number>();
  for (const branch of branches) {
    for await (const { chunk, lines } of branch.chunkLines(MAX_SESSION_BYTES)) {
      chunks.set(`${baseName(chunk.path)} ${chunk.oid}`, { source: chunk, texts: lines });
      lineCounts.set(branch, (lineCounts.get(branch) ?? 0) + lines.length);
      for (const text of lines) addLine(byId, text, branch);
    }
  }

  const alive = [...byId.values()].filter(({ at }) => at > through);
  const twins = hookTwins(alive);
  const kept = alive.filter((line) => !twins.has(line));
  const unplaced = new Map(kept.map((line) => [line.text, line]));
  const placed = [...chunks]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, { source, texts }]) => {
      const firstAt = texts.map((text) => unplaced.get(text)?.at).find(Boolean) ?? '';
      const lines = texts.filter((text) => unplaced.delete(text));
      return { source, lines, firstAt, isWhole: lines.length === texts.length };
    })
    .filter(({ lines }) => lines.length > 0);

  return {
    header: branches.map(({ header }) => header).reduce(earlierHeader),
    chunks: placed,
    events: placed
      .flatMap(({ lines }) => lines.flatMap((text) => parseEvent(text) ?? []))
      .sort(byTime),
    complete: branches.filter(
      (branch) =>
        lineCounts.get(branch) === kept.length && kept.every(({ holders }) => holders.has(branch)),
    ),
  };
}

/** Of two lines with one id, the one with the lower hash wins. */
function addLine(byId: Map<string, Line>, text: string, holder: ShadowBranch): void {
  const fields = asObject(parseJson(text));
  const [id, at] = [asString(fields.id), asString(fields.at)];
  if (id === undefined || at === undefined) return;
  const known = byId.get(id);
  if (known?.text === text) {
    known.holders.add(holder);
  } else if (!known || shortHash(text, 64) < shortHash(known.text, 64)) {
    byId.set(id, { text, at, event: parseEvent(text), holders: new Set([holder]) });
  }
}

/** What one clone took from a hook and another from the transcript has two ids, but is one event. */
function hookTwins(lines: readonly Line[]): Set<Line> {
  const twins = new Set<Line>();
  const hooked = lines.filter(({ event }) => event?.hook && wordsOf(event)).sort(byTime);
  if (hooked.length === 0) return twins;

  const transcribed = new Map<string | undefined, Line[]>();
  for (const line of lines.toSorted(byTime)) {
    const words = line.event && !line.event.hook ? wordsOf(line.event) : undefined;
    if (words) transcribed.set(words, [...(transcribed.get(words) ?? []), line]);
  }
  for (const line of hooked) {
    const candidates = transcribed.get(line.event && wordsOf(line.event)) ?? [];
    const position = candidates.findIndex(
      ({ at, holders }) =>
        Math.abs(Date.parse(at) - Date.parse(line.at)) < TWIN_DISTANCE_MS &&
        ![...holders].some((holder) => line.holders.has(holder)),
    );
    if (position < 0) continue;
    candidates.splice(position, 1);
    twins.add(line);
  }
  return twins;
}

function earlierHeader(a: SessionHeader, b: SessionHeader): SessionHeader {
  return `${a.start} ${a.author}` <= `${b.start} ${b.author}` ? a : b;
}
