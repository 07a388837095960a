import {
  listFiles,
  readListed,
  type ObjectReader,
  type TreeEntry,
  type TreeFile,
} from './object-reader.js';

/** Our trees are shallower. One from elsewhere could nest without end. */
const MAX_DEPTH = 8;

/** A tree in which many names are looked up. Each folder is read once. Without an id it is empty. */
export class TreeView {
  private readonly folders = new Map<string, Promise<Map<string, TreeEntry>>>();

  constructor(
    readonly objects: ObjectReader,
    readonly oid: string | undefined,
  ) {}

  list(folder: string): Promise<Map<string, TreeEntry>> {
    let listing = this.folders.get(folder);
    if (!listing) {
      listing = this.read(folder);
      this.folders.set(folder, listing);
    }
    return listing;
  }

  async entry(path: string): Promise<TreeEntry | undefined> {
    const cut = path.lastIndexOf('/');
    return (await this.list(path.slice(0, Math.max(0, cut)))).get(path.slice(cut + 1));
  }

  /** Undefined where there is no such file. Throws `MissingObject`. */
  async text(path: string): Promise<string | undefined> {
    const entry = await this.entry(path);
    if (!entry || entry.isTree || entry.isLink) return undefined;
    return (await readListed(this.objects, { path, oid: entry.oid })).toString();
  }

  async subtree(path: string): Promise<TreeView> {
    const entry = await this.entry(path);
    return new TreeView(this.objects, entry?.isTree ? entry.oid : undefined);
  }

  /** The files that `earlier` lacks or has otherwise, at a cost that follows their number. */
  async changedSince(earlier: TreeView | undefined): Promise<TreeFile[]> {
    return this.oid ? changedFiles(this.objects, earlier?.oid, this.oid, MAX_DEPTH) : [];
  }

  private async read(folder: string): Promise<Map<string, TreeEntry>> {
    const oid = folder === '' ? this.oid : (await this.entry(folder))?.oid;
    const entries = oid ? await this.objects.readTree(oid) : [];
    return new Map(entries.map((entry) => [entry.name, entry]));
  }
}

async function changedFiles(
  objects: ObjectReader,
  before: string | undefined,
  after: string,
  depth: number,
): Promise<TreeFile[]> {
  if (before === after || depth === 0) return [];
  if (before === undefined) return listFiles(objects, after);
  const [old, entries] = await Promise.all([objects.readTree(before), objects.readTree(after)]);
  const earlier = new Map(old.map(({ name, oid }) => [name, oid]));
  const changes = entries.map(async ({ name, oid, isTree }) => {
    if (!isTree) return earlier.get(name) === oid ? [] : [{ path: name, oid }];
    const below = await changedFiles(objects, earlier.get(name), oid, depth - 1);
    return below.map((file) => ({ ...file, path: `${name}/${file.path}` }));
  });
  return (await Promise.all(changes)).flat();
}
