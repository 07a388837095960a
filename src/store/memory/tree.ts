import { ITEM_ID, itemSlug } from '../../analysis/drafts/item-id.js';
import { withFrontMatter } from '../../base/front-matter.js';
import { distinct, mapInGroups } from '../../base/groups.js';
import { parseJson } from '../../base/json.js';
import { writeCommit, type FileChange } from '../../git/fast-import.js';
import type { ObjectReader } from '../../git/object-reader.js';
import type { Repository } from '../../git/repository.js';
import { TreeView } from '../../git/tree-view.js';
import { hashedName } from '../index/paths.js';
import { FORMAT_FILE, MEMORY, NAMESPACE, TOOL_AUTHOR, toStoredJson } from '../layout.js';
import { versionedTree } from '../stored-json.js';
import {
  isRemoved,
  mergeLogs,
  OPERATION_NAME,
  reduce,
  removalSchema,
  withRemoval,
  type ItemLog,
} from './log.js';

export interface MemoryCommit {
  message: string;
  author?: string;
}

const ITEMS_AT_ONCE = 500;

export function itemFolder(id: string): string {
  return `items/${bucketOf(id)}/${id}`;
}

function removalPath(id: string): string {
  return `removed/${bucketOf(id)}/${id}.json`;
}

/** By the name that a purge has for the item, so that a purge leads to it. */
function bucketOf(id: string): string {
  return hashedName(itemSlug(id)).slice(0, 2);
}

/**
 * One commit of the memory. A removed item leaves a note behind, so the tree names every item that
 * its history holds. Without a commit it is empty.
 */
export class MemoryTree {
  constructor(
    readonly tree: TreeView,
    readonly tip?: string,
  ) {}

  /** Throws `UnreadableRef`. */
  static async open(objects: ObjectReader, tip: string | undefined, namespace = NAMESPACE) {
    const tree = tip && (await versionedTree(objects, `${namespace}/${MEMORY}`, tip));
    return new MemoryTree(new TreeView(objects, tree), tip);
  }

  static empty(objects: ObjectReader): MemoryTree {
    return new MemoryTree(new TreeView(objects, undefined));
  }

  async log(id: string): Promise<ItemLog> {
    const folder = `${itemFolder(id)}/ops`;
    const names = [...(await this.tree.list(folder)).keys()].filter((name) =>
      OPERATION_NAME.test(name),
    );
    const files = names.map(
      async (name) => [name, (await this.tree.text(`${folder}/${name}`)) ?? ''] as const,
    );
    const note = await this.tree.text(removalPath(id));
    const removal = note === undefined ? undefined : removalSchema.safeParse(parseJson(note)).data;
    return { id, files: new Map(await Promise.all(files)), removal };
  }

  logs(ids: Iterable<string>): Promise<ItemLog[]> {
    return mapInGroups(ITEMS_AT_ONCE, ids, (id) => this.log(id));
  }

  /** The items of which this tree has something that `earlier` has not. Without it, all. */
  async idsChanged(earlier?: MemoryTree): Promise<string[]> {
    const files = await this.tree.changedSince(earlier?.tree);
    return distinct(files.map(({ path }) => idIn(path.split('/')[2] ?? '')));
  }

  /** The items here that tombstones with these names are for. */
  async idsHashed(hashedNames: readonly string[]): Promise<string[]> {
    const found = hashedNames.map(async (hashed) => {
      const buckets = ['items', 'removed'].map((top) =>
        this.tree.list(`${top}/${hashed.slice(0, 2)}`),
      );
      const ids = distinct(
        (await Promise.all(buckets)).flatMap((each) => [...each.keys()]).map(idIn),
      );
      return ids.find((id) => hashedName(itemSlug(id)) === hashed);
    });
    return distinct(await Promise.all(found));
  }

  /** Merges the logs in, and writes a commit on top of this one if that adds anything. Moves no ref. */
  async with(
    repository: Repository,
    logs: readonly ItemLog[],
    commit: MemoryCommit,
  ): Promise<MemoryTree> {
    const changes = await mapInGroups(ITEMS_AT_ONCE, logs, async (log) => {
      const stored = await this.log(log.id);
      return changesBetween(stored, mergeLogs(stored, log));
    });
    return this.commit(repository, this.tip, changes.flat(), commit);
  }

  /** A new history, without any trace of these items. */
  async without(repository: Repository, ids: readonly string[]): Promise<MemoryTree> {
    if (ids.length === 0) return this;
    const kept = [...(await this.tree.list('')).values()].map(({ name, oid, isTree }) => ({
      path: name,
      oid,
      isTree,
    }));
    const removals = ids.flatMap((id) => [itemFolder(id), removalPath(id)]);
    const changes: FileChange[] = [
      ...kept,
      ...removals.map((path) => ({ path, remove: true as const })),
    ];
    return this.commit(repository, undefined, changes, {
      message: 'Start the memory again after a purge',
    });
  }

  /** For where history cannot be rewritten. The notes that this leaves have it tried again. */
  async hiding(repository: Repository, ids: readonly string[]): Promise<MemoryTree> {
    const removal = { reason: 'purged', at: new Date().toISOString(), by: TOOL_AUTHOR };
    const present = (await this.logs(ids)).filter((log) => !isRemoved(log));
    return this.with(
      repository,
      present.map((log) => withRemoval(log, removal)),
      { message: 'Remove purged items' },
    );
  }

  private async commit(
    repository: Repository,
    parent: string | undefined,
    changes: FileChange[],
    { message, author = TOOL_AUTHOR }: MemoryCommit,
  ) {
    if (changes.length === 0) return this;
    const draft = { author, time: new Date(), message, changes: [FORMAT_FILE, ...changes] };
    return MemoryTree.open(
      repository.objects,
      await writeCommit(repository, parent ? [parent] : [], draft),
    );
  }
}

function idIn(name: string): string | undefined {
  const id = name.replace(/\.json$/, '');
  return ITEM_ID.test(id) ? id : undefined;
}

function changesBetween(stored: ItemLog, merged: ItemLog): FileChange[] {
  const { id, removal } = merged;
  const folder = itemFolder(id);
  const changes: FileChange[] = [];
  if (removal && JSON.stringify(removal) !== JSON.stringify(stored.removal)) {
    changes.push({ path: removalPath(id), content: toStoredJson(removal) });
  }
  if (isRemoved(merged)) {
    return stored.files.size > 0 ? [...changes, { path: folder, remove: true }] : changes;
  }
  const fresh = [...merged.files].filter(([name, json]) => stored.files.get(name) !== json);
  if (fresh.length === 0) return changes;
  const operations = fresh.map(([name, content]) => ({ path: `${folder}/ops/${name}`, content }));
  return [...changes, ...operations, { path: `${folder}/item.md`, content: itemText(merged) }];
}

/** For people who read with `git show`. */
function itemText(log: ItemLog): string {
  const item = reduce(log);
  if (!item) return withFrontMatter({ id: log.id }, '');
  const { text = '', basis, vouchedBy, ...fields } = item;
  return withFrontMatter(fields, text);
}
