import { distinct, inGroupsOf } from '../../base/groups.js';
import { baseName } from '../../base/text.js';
import { slugsChanged } from '../id-tree.js';
import { BY_PATH, mirrorOf, RECORDS, segmentsOf, WIDE } from './paths.js';
import type { SessionRecord } from './record.js';
import type { IndexTree } from './tree.js';

/** Sessions of one month that may have changed a path, by entry name. */
export interface PathMatches {
  month: string;
  entries: string[];
}

/**
 * Several indexes read as one: this clone's and each remote's. Where they describe one session
 * differently, the record that reaches further wins, and then the index that is given first.
 */
export class IndexUnion {
  private readonly indexes: readonly IndexTree[];
  /** A session is found again for each of its files that is looked up. */
  private readonly byEntry = new Map<string, Promise<SessionRecord | undefined>>();

  constructor(indexes: readonly IndexTree[]) {
    this.indexes = indexes.filter(({ tip }) => tip !== undefined);
  }

  recordsOfSlug(slug: string): Promise<SessionRecord[]> {
    return this.fromEach(async (index) => distinct([await index.recordOfSlug(slug)]));
  }

  recordOfEntry(entry: string): Promise<SessionRecord | undefined> {
    const record =
      this.byEntry.get(entry) ??
      Promise.all(this.indexes.map((index) => index.recordOfEntry(entry))).then(furthest);
    this.byEntry.set(entry, record);
    return record;
  }

  async slugs(): Promise<string[]> {
    return distinct(await this.fromEach(({ tree }) => slugsChanged(tree)));
  }

  /** Records, newest first, in groups of at most `groupSize`. */
  async *records(groupSize: number, until = '~'): AsyncGenerator<SessionRecord[]> {
    for await (const day of this.foldersNewestFirst(
      RECORDS,
      3,
      until.slice(0, 10).replaceAll('-', '/'),
    )) {
      const versions = new Map<string, Map<string, IndexTree>>();
      const files = this.fromEach(async (index) =>
        (await index.files(day)).map((file) => ({ ...file, index })),
      );
      for (const { path, oid, index } of await files) {
        const name = baseName(path);
        versions.set(name, (versions.get(name) ?? new Map<string, IndexTree>()).set(oid, index));
      }
      const newestFirst = [...versions].sort(([a], [b]) => (a < b ? 1 : -1));
      for (const group of inGroupsOf(groupSize, newestFirst)) {
        const records = group.map(async ([, blobs]) =>
          furthest(await Promise.all([...blobs].map(([oid, index]) => index.recordIn(oid)))),
        );
        yield distinct(await Promise.all(records));
      }
    }
  }

  /** Month by month, newest first: sessions that changed a path that is, or lies under, `base`. */
  async *touching(
    base: string,
    accepts: (path: string) => boolean,
    since = '',
    until = '~',
  ): AsyncGenerator<PathMatches> {
    const baseSegments = base === '' ? [] : [base];
    for await (const month of this.foldersNewestFirst(BY_PATH, 1, until.slice(0, 7))) {
      if (baseName(month) < since.slice(0, 7)) return;
      const [markers, wide] = await Promise.all([
        this.fromEach((index) => index.files(base === '' ? month : `${month}/${mirrorOf(base)}`)),
        this.wideEntries(month),
      ]);
      // A busy file has thousands of markers, in a few folders.
      const verdicts = new Map<string, boolean>();
      const entries = markers
        .filter(({ path }) => {
          const folder = path.slice(0, path.lastIndexOf('/') + 1);
          const isAccepted =
            verdicts.get(folder) ?? accepts([...baseSegments, ...segmentsOf(folder)].join('/'));
          verdicts.set(folder, isAccepted);
          return isAccepted;
        })
        .map(({ path }) => baseName(path))
        .concat(wide);
      yield { month: baseName(month), entries: distinct(entries).sort().reverse() };
    }
  }

  /** The index does not list all of these sessions' files. */
  private async wideEntries(month: string): Promise<string[]> {
    const folder = `${month}/${WIDE}`;
    const markers = await this.fromEach(async (index) =>
      (await index.tree.entry(folder)) ? index.files(folder) : [],
    );
    return markers.map(({ path }) => baseName(path));
  }

  /** `latest` is the last place, below the first `path`, that is wanted. */
  private async *foldersNewestFirst(
    path: string,
    depth: number,
    latest: string,
  ): AsyncGenerator<string> {
    if (depth === 0) {
      yield path;
      return;
    }
    const entries = await this.fromEach(async ({ tree }) => [...(await tree.list(path)).values()]);
    const names = distinct(entries.filter(({ isTree }) => isTree).map(({ name }) => name));
    for (const name of names.sort().reverse()) {
      const folder = `${path}/${name}`;
      const place = folder.slice(folder.indexOf('/') + 1);
      if (place <= latest) yield* this.foldersNewestFirst(folder, depth - 1, latest);
    }
  }

  private async fromEach<Item>(read: (index: IndexTree) => Promise<Item[]>): Promise<Item[]> {
    return (await Promise.all(this.indexes.map(read))).flat();
  }
}

export function furthest(
  records: readonly (SessionRecord | undefined)[],
): SessionRecord | undefined {
  return records.reduce(
    (best, record) => (record && record.end > (best?.end ?? '') ? record : best),
    undefined,
  );
}
