import { messageOf } from '../../base/errors.js';
import { distinct, mapInGroups } from '../../base/groups.js';
import { isAncestor } from '../../git/history.js';
import { RefRace, retryOnRace, updateRefs } from '../../git/refs.js';
import type { Repository } from '../../git/repository.js';
import { TreeView } from '../../git/tree-view.js';
import { applyTombstones } from '../apply-tombstones.js';
import { archivedTips } from '../archive.js';
import { CacheFile } from '../cache-file.js';
import { Holdings } from '../holdings.js';
import { slugOfHashed, slugsChanged } from '../id-tree.js';
import { INDEX_REF } from '../layout.js';
import { adoptMemory } from '../memory/merge.js';
import { readLocalRefs, type LocalRefs } from '../ref-set.js';
import { unlessUnreadable, type UnreadableRef } from '../stored-json.js';
import { Tombstones } from '../tombstones.js';
import { deriveRecords } from './derive.js';
import { afterRemotePurges, restartIndex } from './purge.js';
import { IndexTree } from './tree.js';
import { extendIndex, type IndexChanges } from './update.js';

export interface Reconciled {
  held: Holdings;
  index: IndexTree;
  /** What the index should say but could not be made to, as in a read-only repository. */
  unwritten: IndexChanges;
  warnings: string[];
}

/** What an index commit was last seen to describe. Archives and tombstones are given as trees. */
interface Agreement {
  indexTip: string;
  live: [slug: string, tips: string][];
  archives: [month: string, tree: string | undefined][];
  tombstones: string | undefined;
}

const LOOKUPS_AT_ONCE = 1000;
const HISTORY_KEPT = 10;

/** Applies tombstones, then mends the index: updates get lost, and refs are moved by hand. */
export function reconcile(repository: Repository): Promise<Reconciled> {
  return retryOnRace(async () => {
    const warnings: string[] = [];
    const orWarn = (what: string) => (error: unknown) => {
      if (error instanceof RefRace) throw error;
      warnings.push(`${what}: ${messageOf(error)}`);
      return undefined;
    };
    // The index is read before the refs, so a slow writer can never put back an older record.
    let indexTip = await repository.objects.resolve(INDEX_REF);
    let refs = await readLocalRefs(repository);
    if (await applyTombstones(repository, refs).catch(orWarn('Deletions could not be applied'))) {
      indexTip = await repository.objects.resolve(INDEX_REF);
      refs = await readLocalRefs(repository);
    }
    const result = await mendIndex(repository, indexTip, refs, orWarn);
    await adoptMemory(repository, refs, result.held.tombstones).catch(
      orWarn("Teammates' memory could not be merged"),
    );
    return { ...result, warnings: [...result.warnings, ...warnings] };
  });
}

async function mendIndex(
  repository: Repository,
  indexTip: string | undefined,
  refs: LocalRefs,
  orWarn: (what: string) => (error: unknown) => undefined,
): Promise<Reconciled> {
  const { objects } = repository;
  const cache = new CacheFile<Agreement>(repository, 'indexed-refs');
  const held = await Holdings.open(objects, refs);
  const warnings: string[] = [];
  const opened = await unlessUnreadable(IndexTree.open(objects, indexTip), (error) => {
    const remedy = error.reason === 'newer' ? 'Upgrade Backstory.' : 'Run: backstory reindex';
    warnings.push(`${error.message} ${remedy}`);
  });
  const index = opened ?? IndexTree.empty(objects);

  const agreement = await stillValid(repository, cache.read(), index);
  const behind = await sessionsBehind(held, index, agreement);
  const { records, unreadable } = await deriveRecords(objects, behind, held.tombstones);
  warnings.push(...[...held.unreadable, ...held.refsAt(unreadable)].map(skipNotice));

  const write = async () => {
    const extended = await extendIndex(repository, index, records);
    const shortened =
      extended && (await withShortHistory(repository, extended, agreement?.indexTip));
    const tip = shortened && (await afterRemotePurges(repository, shortened, held));
    await updateRefs(repository, [{ ref: INDEX_REF, from: index.tip, to: tip }]);
    return IndexTree.open(objects, tip);
  };
  const mended =
    opened && (await write().catch(orWarn('The index could not be brought up to date')));
  if (!mended) return { held, index, unwritten: records, warnings };

  if (mended.tip) {
    // An unreadable ref is left out, so that it is looked at, and reported, each time.
    const live = [...held.liveTips()].filter(
      ([, tips]) => !tips.some((tip) => unreadable.has(tip)),
    );
    cache.write({
      indexTip: mended.tip,
      live: live.map(([slug, tips]) => [slug, tips.join()]),
      archives: held.archives.map(({ month, tree }) => [month, tree.oid]),
      tombstones: held.tombstones.tree.oid,
    });
  }
  return { held, index: mended, unwritten: new Map(), warnings };
}

export function skipNotice(error: UnreadableRef): string {
  return `${error.message} It is skipped.`;
}

/** Nothing reads this clone's earlier indexes, and `git log --all` would show a commit for each turn. */
async function withShortHistory(repository: Repository, tip: string, lastSeen: string | undefined) {
  const { objects } = repository;
  let commit = lastSeen === undefined || lastSeen === tip ? undefined : tip;
  for (let depth = 0; commit && depth < HISTORY_KEPT; depth++)
    commit = (await objects.readCommit(commit))?.parents[0];
  return commit
    ? restartIndex(repository, await IndexTree.open(objects, tip), [], 'Index all sessions')
    : tip;
}

/** An index that has only moved forward still describes each ref that has not moved. */
async function stillValid(repository: Repository, last: Agreement | undefined, index: IndexTree) {
  return last && index.tip && (await isAncestor(repository, last.indexTip, index.tip))
    ? last
    : undefined;
}

/** The tips of each session whose record may be wrong. */
async function sessionsBehind(held: Holdings, index: IndexTree, last: Agreement | undefined) {
  const { objects } = index.tree;
  const live = held.liveTips();
  const seen = new Map(last?.live);
  const moved = distinct([...live.keys(), ...seen.keys()]).filter(
    (slug) => live.get(slug)?.join() !== seen.get(slug),
  );
  const suspects = distinct([...moved, ...(await changedOtherwise(held, index, last))]);

  const checked = await mapInGroups(LOOKUPS_AT_ONCE, suspects, async (slug) => {
    const tips = distinct([
      ...(live.get(slug) ?? []),
      ...(await archivedTips(held.archives, slug)),
    ]);
    const record = await index.recordOfSlug(slug);
    const isDeleted = (await held.tombstones.of(slug)) !== undefined;
    if (record && !isDeleted) {
      if (tips.length === 1 && tips[0] === record.tip) return [];
      // An index that was fetched by hand describes sessions that were never here.
      if (tips.length === 0 && !seen.has(slug) && !(await objects.readCommit(record.tip)))
        return [];
    }
    return [[slug, tips] as const];
  });
  return checked.flat();
}

/** The sessions that were folded, unfolded or deleted since; with no agreement, all of them. */
async function changedOtherwise(held: Holdings, index: IndexTree, last: Agreement | undefined) {
  const view = (oid: string | undefined) => new TreeView(index.tree.objects, oid);
  const before = new Map(last?.archives);
  const now = new Map(held.archives.map(({ month, tree }) => [month, tree.oid]));
  const lists: (string | undefined)[][] = last ? [] : [await slugsChanged(index.tree)];
  for (const month of distinct([...before.keys(), ...now.keys()])) {
    const [old, current] = [view(before.get(month)), view(now.get(month))];
    lists.push(await slugsChanged(current, old), await slugsChanged(old, current));
  }
  const deleted = await held.tombstones.beyond(new Tombstones(view(last?.tombstones)));
  lists.push(await Promise.all([...deleted.keys()].map((name) => slugOfHashed(index.tree, name))));
  return lists.flat();
}
