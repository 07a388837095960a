import { BackstoryError } from '../base/errors.js';

export interface TreeEntry {
  name: string;
  oid: string;
  isTree: boolean;
  /** A submodule's commit, which is not in this repository. */
  isLink: boolean;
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

/** A tree names an object that is not there, which must never pass for an empty file or folder. */
export class MissingObject extends BackstoryError {
  override name = 'MissingObject';

  constructor(what: string, oid: string) {
    super(
      `${what} cannot be read: git object ${oid} is missing or damaged.`,
      'See what is affected with `git fsck`, and restore it from another clone or a backup.',
    );
  }
}

/** The content of a file that a tree lists. Throws `MissingObject`. */
export async function readListed(objects: ObjectReader, { path, oid }: TreeFile): Promise<Buffer> {
  const content = await objects.readBlob(oid);
  if (!content) throw new MissingObject(path, oid);
  return content;
}

const EMPTY_TREES = new Set([
  '4b825dc642cb6eb9a060e54bf8d69288fbee4904',
  '6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321',
]);

/** Trees come from other people, and a few objects can describe an endless number of paths. */
const MAX_WALKED_ENTRIES = 5_000_000;

/** Every file below `path`, named relative to it. Throws `MissingObject`. */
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
      for (const { name, oid, isTree, isLink } of entries) {
        if (isLink) continue;
        if (!isTree) files.push({ path: prefix + name, oid });
        else below.push(readLevel(objects, oid, `${prefix}${name}/`));
      }
    }
    level = await Promise.all(below);
  }
  return files;
}

async function readLevel(objects: ObjectReader, oid: string, prefix: string) {
  return { prefix, entries: await readListedTree(objects, { path: prefix, oid }) };
}

/** The entries of a folder that a tree lists. Throws `MissingObject`. */
export async function readListedTree(objects: ObjectReader, { path, oid }: TreeFile) {
  const entries = await objects.readTree(oid);
  if (entries.length === 0 && !EMPTY_TREES.has(oid)) throw new MissingObject(path, oid);
  return entries;
}
