import * as z from 'zod/mini';
import { summarySchema, type Summary } from '../analysis/summary/schema.js';
import { distinct } from '../base/groups.js';
import { parseJson } from '../base/json.js';
import { byTime, eventSchema, timeSchema, type SessionEvent } from '../events/schema.js';
import { AGENT_NAME } from '../events/session-key.js';
import {
  listFiles,
  readListed,
  readListedTree,
  type ObjectReader,
  type TreeFile,
} from '../git/object-reader.js';
import { refOfSlug, sessionRef } from './layout.js';
import { parseStored, parseVersioned, unlessUnreadable, UnreadableRef } from './stored-json.js';

const headerSchema = z.object({
  format: z.int(),
  agent: z.string().check(z.regex(AGENT_NAME)),
  id: z.string().check(z.minLength(1)),
  author: z.string(),
  start: timeSchema,
});

/** `session.json` */
export type SessionHeader = z.infer<typeof headerSchema>;

export function parseEvent(line: string): SessionEvent | undefined {
  return eventSchema.safeParse(parseJson(line)).data;
}

const CHUNKS_AT_ONCE = 32;
/** Of events that are all held in memory. Recording streams them, and has no limit. */
const MAX_SESSION_MIB = 512;
export const MAX_SESSION_BYTES = MAX_SESSION_MIB * 1024 * 1024;

class SessionTooLarge extends UnreadableRef {
  override message = `${this.ref} has more than ${MAX_SESSION_MIB} MiB of events, too many to read at once.`;
  override readonly nextStep = `Read them with: git grep -h '' ${this.ref}:events`;
}

/** One commit of a session's shadow branch, opened for reading. */
export class ShadowBranch {
  private constructor(
    private readonly objects: ObjectReader,
    readonly tip: string,
    readonly header: SessionHeader,
  ) {}

  /** Throws `UnreadableRef` unless `tip` holds the session that `ref` names, in a known format. */
  static async open(objects: ObjectReader, ref: string, tip: string): Promise<ShadowBranch> {
    const [commit, blob] = await Promise.all([
      objects.readCommit(tip),
      objects.readBlob(tip, 'session.json'),
    ]);
    const header = parseVersioned(headerSchema, blob, ref);
    if (!commit || sessionRef(header) !== ref) throw new UnreadableRef(ref, 'invalid');
    return new ShadowBranch(objects, tip, header);
  }

  /** The stored summary, or one derived from the events where that is missing or damaged. */
  async summary(): Promise<Summary> {
    const stored = parseStored(
      summarySchema,
      await this.objects.readBlob(this.tip, 'summary.json'),
    );
    const { id, agent } = this.header;
    if (stored?.session.id === id && stored.session.agent === agent) return stored;
    const { summarizeEvents } = await import('../analysis/summary/summarize.js');
    return summarizeEvents(this.header, await this.events());
  }

  /** Named relative to `events/`, oldest first. */
  async chunks(): Promise<TreeFile[]> {
    const files = await listFiles(this.objects, this.tip, 'events');
    if (files.length === 0) await this.confirmNoEvents();
    const nameOf = ({ path }: TreeFile) => path.slice(path.lastIndexOf('/') + 1);
    return files.sort((a, b) => (nameOf(a) < nameOf(b) ? -1 : 1));
  }

  /** Files that are neither events nor derived from them. A merge keeps them all. */
  async attachments(): Promise<TreeFile[]> {
    const entries = await this.objects.readTree(this.tip);
    const folders = entries.filter(
      ({ name, isTree }) => isTree && /^(?!events$)[a-z]+$/.test(name),
    );
    const lists = folders.map(async ({ name, oid }) => {
      const files = await listFiles(this.objects, oid);
      return files.map((file) => ({ ...file, path: `${name}/${file.path}` }));
    });
    return (await Promise.all(lists)).flat();
  }

  /** Each chunk's lines, unparsed, so that a newer version's are kept. Throws `MissingObject`. */
  async *chunkLines(maxBytes = Infinity): AsyncGenerator<{ chunk: TreeFile; lines: string[] }> {
    const chunks = await this.chunks();
    let bytes = 0;
    for (let start = 0; start < chunks.length; start += CHUNKS_AT_ONCE) {
      const group = chunks.slice(start, start + CHUNKS_AT_ONCE);
      yield* await Promise.all(
        group.map(async (chunk) => {
          const path = `Part of session ${this.header.id}`;
          const blob = await readListed(this.objects, { ...chunk, path });
          bytes += blob.length;
          if (bytes > maxBytes) throw new SessionTooLarge(sessionRef(this.header), 'invalid');
          const text = blob.toString();
          return { chunk, lines: text.split('\n').filter((line) => line !== '') };
        }),
      );
    }
  }

  /** In stored order and bounded memory. Events of a kind that this version lacks are left out. */
  async *eventGroups(maxBytes?: number): AsyncGenerator<SessionEvent[]> {
    for await (const { lines } of this.chunkLines(maxBytes)) {
      yield lines.flatMap((line) => parseEvent(line) ?? []);
    }
  }

  /** In time order. */
  async events(): Promise<SessionEvent[]> {
    const groups: SessionEvent[][] = [];
    for await (const group of this.eventGroups(MAX_SESSION_BYTES)) groups.push(group);
    return groups.flat().sort(byTime);
  }

  /** Git answers alike for a folder that is absent and for one whose object is missing. */
  private async confirmNoEvents(): Promise<void> {
    const entries = await this.objects.readTree(this.tip);
    const folder = entries.find(({ name, isTree }) => isTree && name === 'events');
    const path = `Part of session ${this.header.id}`;
    if (folder) await readListedTree(this.objects, { path, oid: folder.oid });
  }
}

/** Those of the tips that hold this session, in a known format. */
export async function readableTips(
  objects: ObjectReader,
  slug: string,
  tips: Iterable<string | undefined>,
  onUnreadable?: (error: UnreadableRef, tip: string) => void,
): Promise<string[]> {
  const opening = distinct(tips).map((tip) =>
    unlessUnreadable(ShadowBranch.open(objects, refOfSlug(slug), tip), (error) =>
      onUnreadable?.(error, tip),
    ),
  );
  return distinct(await Promise.all(opening)).map(({ tip }) => tip);
}
