/**
 * The index of a remote's newest sessions. A sync, a review and a first clone need no other, so their
 * cost does not follow the size of the history. Its tree is laid out as the whole index's is.
 */
import * as z from 'zod/mini';
import { asCount, asObject, parseJson } from '../../base/json.js';
import { timeSchema } from '../../events/schema.js';
import { OBJECT_ID, type ObjectReader } from '../../git/object-reader.js';
import { splitOutput } from '../../git/run.js';
import type { RefSet } from '../ref-set.js';
import { parseStored, unlessUnreadable } from '../stored-json.js';
import { Tombstones } from '../tombstones.js';
import { IndexTree } from './tree.js';

export const RECENT_FORMAT = 2;
/** Older sessions come on demand. Each local ref costs every fetch and push a little. */
export const RECENT_SESSIONS = 300;
export const MANIFEST = 'recent.json';
/** A mark a line, for each tip that has been described here since the manifest was written. */
export const ADDED = 'added.txt';

const MARK_LENGTH = 12;
const objectId = z.string().check(z.regex(OBJECT_ID));

const manifestSchema = z.object({
  format: z.literal(RECENT_FORMAT),
  /** How many sessions only the whole index describes, and when the last of them started. */
  older: z.nullable(z.object({ count: z.int(), through: timeSchema })),
  /** The remote's archives. One that has moved since may hold sessions that neither list here names. */
  archives: z.record(z.string(), objectId),
  /** The marks of the live tips that are described here, and of those that only the whole index describes. */
  newest: z.array(z.string()),
  others: z.array(z.string()),
  /** The whole index's folders of records for its last days, by `yyyy/mm/dd`. None is left out after `from`. */
  days: z.object({ from: z.string(), trees: z.record(z.string(), objectId) }),
});

export type Manifest = z.infer<typeof manifestSchema>;

export function markOf(tip: string): string {
  return tip.slice(0, MARK_LENGTH);
}

export class RecentIndex {
  private readonly here: ReadonlySet<string>;
  private readonly elsewhere: ReadonlySet<string>;

  private constructor(
    readonly index: IndexTree,
    readonly manifest: Manifest,
    readonly added: readonly string[],
  ) {
    this.here = new Set([...manifest.newest, ...added]);
    this.elsewhere = new Set(manifest.others);
  }

  /** Undefined unless `tip` holds one that this version can read. The whole index then has to do. */
  static async open(
    objects: ObjectReader,
    tip: string | undefined,
  ): Promise<RecentIndex | undefined> {
    if (!tip) return undefined;
    const [index, manifest, added] = await Promise.all([
      unlessUnreadable(IndexTree.open(objects, tip)),
      objects.readBlob(tip, MANIFEST).then((blob) => parseStored(manifestSchema, blob)),
      objects.readBlob(tip, ADDED),
    ]);
    return (
      index && manifest && new RecentIndex(index, manifest, splitOutput(added?.toString() ?? ''))
    );
  }

  /** A later version has written it, so it must be left as it is. */
  static async isNewer(objects: ObjectReader, tip: string): Promise<boolean> {
    const manifest = parseJson((await objects.readBlob(tip, MANIFEST))?.toString() ?? '');
    return (asCount(asObject(manifest).format) ?? 0) > RECENT_FORMAT;
  }

  /** Whether this index has the record of a live tip. */
  lists(tip: string): boolean {
    return this.here.has(markOf(tip));
  }

  /** Whether this index or the whole one has. */
  accountsFor(tip: string): boolean {
    return this.lists(tip) || this.elsewhere.has(markOf(tip));
  }

  /** The first release folds and deletes without knowing of this ref, which is then out of date. */
  async isCurrent(
    remote: Pick<RefSet, 'index' | 'archives'>,
    tombstones: Tombstones,
  ): Promise<boolean> {
    const listed = Object.entries(this.manifest.archives);
    const hasSameArchives =
      listed.length === remote.archives.size &&
      listed.every(([month, tip]) => remote.archives.get(month) === tip);
    const applied = await this.index.appliedTombstones();
    return (
      remote.index !== undefined && hasSameArchives && (await tombstones.beyond(applied)).size === 0
    );
  }
}
