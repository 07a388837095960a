import { listFiles, type ObjectReader } from '../../git/object-reader.js';
import { TreeView } from '../../git/tree-view.js';
import { Archive } from '../archive.js';
import { INDEX, NAMESPACE } from '../layout.js';
import { parseStored, versionedTree } from '../stored-json.js';
import { Tombstones } from '../tombstones.js';
import { APPLIED_TOMBSTONES, ARCHIVE_LISTS, idPath, recordPath, RECORDS } from './paths.js';
import { recordSchema, type SessionRecord } from './record.js';

/** One commit of the index, opened for reading. Without a commit it is empty. */
export class IndexTree {
  private constructor(
    readonly tree: TreeView,
    readonly tip: string | undefined,
  ) {}

  /** Throws `UnreadableRef` unless `tip` holds an index in a known format. */
  static async open(objects: ObjectReader, tip: string | undefined, namespace = NAMESPACE) {
    const tree = tip && (await versionedTree(objects, `${namespace}/${INDEX}`, tip));
    return new IndexTree(new TreeView(objects, tree), tip);
  }

  static empty(objects: ObjectReader): IndexTree {
    return new IndexTree(new TreeView(objects, undefined), undefined);
  }

  async recordOfSlug(slug: string): Promise<SessionRecord | undefined> {
    // What is missing here is derived again, so it is no error.
    const file = await this.tree.entry(idPath(slug));
    const entry = file && (await this.tree.objects.readBlob(file.oid))?.toString().trim();
    return entry ? this.recordOfEntry(entry) : undefined;
  }

  async recordOfEntry(entry: string): Promise<SessionRecord | undefined> {
    const { objects, oid } = this.tree;
    return parseStored(
      recordSchema,
      oid ? await objects.readBlob(oid, recordPath(entry)) : undefined,
    );
  }

  async recordIn(blob: string): Promise<SessionRecord | undefined> {
    return parseStored(recordSchema, await this.tree.objects.readBlob(blob));
  }

  async allRecords(): Promise<SessionRecord[]> {
    const records = await Promise.all(
      (await this.files(RECORDS)).map(({ oid }) => this.recordIn(oid)),
    );
    return records.filter((record) => record !== undefined);
  }

  async files(folder: string) {
    return this.tip ? listFiles(this.tree.objects, this.tip, folder) : [];
  }

  async appliedTombstones(): Promise<Tombstones> {
    return new Tombstones(await this.tree.subtree(APPLIED_TOMBSTONES));
  }

  /** What a remote's archives held when this commit was made. Their commits may not be here. */
  async listedArchives(): Promise<Archive[]> {
    const months = [...(await this.tree.list(ARCHIVE_LISTS)).keys()];
    const archives = months
      .filter((month) => /^\d{4}-\d\d$/.test(month))
      .map(async (month) => {
        const tip = await this.tree.text(`${ARCHIVE_LISTS}/${month}/tip`);
        return new Archive(
          month,
          tip?.trim(),
          await this.tree.subtree(`${ARCHIVE_LISTS}/${month}/tree`),
        );
      });
    return Promise.all(archives);
  }
}
