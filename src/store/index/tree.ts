import * as z from 'zod/mini';
import { listFiles, type ObjectReader } from '../../git/object-reader.js';
import { INDEX_REF } from '../layout.js';
import { parseStored, parseVersioned, UnreadableRef } from '../stored-json.js';
import { BY_ID, BY_PATH, FORMAT_FILE, idPath, mirrorOf, parseMarker } from './paths.js';
import { recordPath, RECORDS, WIDE } from './paths.js';
import { recordSchema, type SessionRecord } from './record.js';

const formatSchema = z.object({ format: z.int() });

/** Sessions of one month that changed a path, by entry name. */
export interface PathMatches {
  month: string;
  entries: string[];
  /** Sessions that may have: the index does not list all of their files. */
  wide: string[];
}

/** One commit of the index, opened for reading. Without a commit it is empty. */
export class IndexTree {
  private constructor(
    private readonly objects: ObjectReader,
    readonly tip: string | undefined,
  ) {}

  /** Throws `UnreadableRef` unless `tip` holds an index in a known format. */
  static async open(objects: ObjectReader, tip: string | undefined): Promise<IndexTree> {
    if (tip) {
      const [commit, format] = await Promise.all([
        objects.readCommit(tip),
        objects.readBlob(tip, FORMAT_FILE),
      ]);
      parseVersioned(formatSchema, format, INDEX_REF);
      if (!commit) throw new UnreadableRef(INDEX_REF, 'invalid');
    }
    return new IndexTree(objects, tip);
  }

  async recordOfSlug(slug: string): Promise<SessionRecord | undefined> {
    const entry = (await this.blob(idPath(slug)))?.toString().trim();
    return entry ? this.recordOfEntry(entry) : undefined;
  }

  async recordOfEntry(entry: string): Promise<SessionRecord | undefined> {
    return parseStored(recordSchema, await this.blob(recordPath(entry)));
  }

  async slugs(): Promise<string[]> {
    return (await this.files(BY_ID)).map(({ path }) => baseName(path));
  }

  /** Records, newest first, in groups of at most `groupSize`. */
  async *records(groupSize: number): AsyncGenerator<SessionRecord[]> {
    for await (const day of this.foldersNewestFirst(RECORDS, 3)) {
      const files = await this.files(day);
      files.sort((a, b) => (baseName(a.path) < baseName(b.path) ? 1 : -1));
      for (let start = 0; start < files.length; start += groupSize) {
        const group = files.slice(start, start + groupSize);
        const blobs = await Promise.all(group.map(({ oid }) => this.objects.readBlob(oid)));
        yield blobs.flatMap((blob) => parseStored(recordSchema, blob) ?? []);
      }
    }
  }

  async allRecords(): Promise<SessionRecord[]> {
    const files = await this.files(RECORDS);
    const blobs = await Promise.all(files.map(({ oid }) => this.objects.readBlob(oid)));
    return blobs.flatMap((blob) => parseStored(recordSchema, blob) ?? []);
  }

  /** Month by month, newest first: sessions that changed a path that is, or lies under, `base`. */
  async *touching(base: string, accepts: (path: string) => boolean): AsyncGenerator<PathMatches> {
    const baseSegments = base === '' ? [] : [base];
    for await (const month of this.foldersNewestFirst(BY_PATH, 1)) {
      const [markers, wide] = await Promise.all([
        this.files(base === '' ? month : `${month}/${mirrorOf(base)}`),
        this.files(`${month}/${WIDE}`),
      ]);
      const entries = markers
        .filter(({ path }) => !path.startsWith(`${WIDE}/`))
        .map(({ path }) => parseMarker(path))
        .filter(({ segments }) => accepts([...baseSegments, ...segments].join('/')))
        .map(({ entry }) => entry);
      yield { month: baseName(month), entries, wide: wide.map(({ path }) => baseName(path)) };
    }
  }

  private async *foldersNewestFirst(path: string, depth: number): AsyncGenerator<string> {
    if (depth === 0) {
      yield path;
      return;
    }
    const entries = this.tip ? await this.objects.readTree(this.tip, path) : [];
    for (const { name, isTree } of entries.reverse()) {
      if (isTree) yield* this.foldersNewestFirst(`${path}/${name}`, depth - 1);
    }
  }

  private async files(path: string) {
    return this.tip ? listFiles(this.objects, this.tip, path) : [];
  }

  private async blob(path: string): Promise<Buffer | undefined> {
    return this.tip ? this.objects.readBlob(this.tip, path) : undefined;
  }
}

function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}
