export interface TreeEntry {
  name: string;
  oid: string;
  isTree: boolean;
}

export interface TreeFile {
  path: string;
  oid: string;
}

export interface CommitInfo {
  tree: string;
  parents: string[];
  message: string;
}

/**
 * Read access to git objects. `root` is the id of a commit or tree, and `path` leads from it.
 * With no path, `root` names the object itself. What is absent, or of another type, is undefined
 * or empty.
 */
export interface ObjectReader {
  readBlob(root: string, path?: string): Promise<Buffer | undefined>;
  readTree(root: string, path?: string): Promise<TreeEntry[]>;
  readCommit(oid: string): Promise<CommitInfo | undefined>;
}

/** Far above anything that Backstory writes. A larger object reads as absent. */
export const MAX_OBJECT_BYTES = 16 * 1024 * 1024;

export const OBJECT_ID = /^([0-9a-f]{40}|[0-9a-f]{64})$/;

/** Trees come from other people, and a few objects can describe an endless number of paths. */
const MAX_WALKED_ENTRIES = 5_000_000;

/** Every file below `path`, named relative to it. */
export async function listFiles(
  objects: ObjectReader,
  root: string,
  path = '',
): Promise<TreeFile[]> {
  const files: TreeFile[] = [];
  let walked = 0;
  let level = [{ prefix: '', entries: await objects.readTree(root, path) }];
  while (level.length > 0) {
    const below: Promise<(typeof level)[number]>[] = [];
    for (const { prefix, entries } of level) {
      walked += entries.length;
      if (walked > MAX_WALKED_ENTRIES) throw new Error(`the tree of ${root} has too many entries`);
      for (const { name, oid, isTree } of entries) {
        if (!isTree) files.push({ path: prefix + name, oid });
        else below.push(readLevel(objects, oid, `${prefix}${name}/`));
      }
    }
    level = await Promise.all(below);
  }
  return files;
}

async function readLevel(objects: ObjectReader, oid: string, prefix: string) {
  return { prefix, entries: await objects.readTree(oid) };
}
