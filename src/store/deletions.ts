import type { Repository } from '../git/repository.js';
import { TreeView } from '../git/tree-view.js';
import { CacheFile } from './cache-file.js';
import { hashedName } from './index/paths.js';
import { ownershipTest } from './ownership.js';
import type { Snapshot } from './snapshot.js';
import { unlessUnreadable } from './stored-json.js';
import { PURGED, Tombstones } from './tombstones.js';

/** Deletions that this clone's local files have not followed yet. */
export interface Deletions {
  /** The time through which that session's events are deleted, if they are. */
  of(slug: string): Promise<string | undefined>;
  /** The same, for those that are new. It takes an item's slug too. */
  newlyOf(slug: string): string | undefined;
  /** The latest of the new ones. With a purge among them, that is `PURGED`. */
  latest: string;
  /** False for a remote that is only read. It reaches what was derived from it, and nothing of ours. */
  isTrusted: boolean;
}

type Follow = (deletions: Deletions) => Promise<void>;

/** Calls `follow` for this clone's new tombstones, and for each remote's that did not become ours. */
export async function followDeletions(repository: Repository, snapshot: Snapshot, follow: Follow) {
  const { objects } = repository;
  const ofTree = (tree?: string) => new Tombstones(new TreeView(objects, tree));
  const own = ofTree(snapshot.tombstones);

  const followed = new CacheFile<string>(repository, 'tidied', { format: 'v1' });
  if (snapshot.tombstones && snapshot.tombstones !== followed.read()) {
    const news = await own.beyond(ofTree(followed.read()));
    await follow({ ...describe(news), of: (slug) => own.of(slug), isTrusted: true });
    followed.write(snapshot.tombstones);
  }

  const copiesFollowed = new CacheFile<Record<string, string>>(repository, 'tidied-copies', {
    format: 'v1',
  });
  for (const { namespace, tombstones: tip } of snapshot.copies) {
    const tips = tip && (copiesFollowed.read() ?? {});
    if (!tips || tips[namespace] === tip) continue;
    const open = (each?: string) => unlessUnreadable(Tombstones.open(objects, each, namespace));
    const [now = ofTree(), before = ofTree()] = [await open(tip), await open(tips[namespace])];
    const sinceThen = await now.beyond(before);
    const news = new Map([...(await now.beyond(own))].filter(([name]) => sinceThen.has(name)));
    const { newlyOf, latest } = describe(news);
    const isOwn = ownershipTest(repository, '');
    const ofTheirs = (slug: string) => (isOwn('', slug) ? undefined : newlyOf(slug));
    const of = (slug: string) => Promise.resolve(ofTheirs(slug));
    if (news.size > 0) await follow({ of, newlyOf: ofTheirs, latest, isTrusted: false });
    copiesFollowed.write({ ...tips, [namespace]: tip });
  }
}

export function hasPurge({ latest }: Deletions): boolean {
  return latest === PURGED;
}

function describe(news: ReadonlyMap<string, string>) {
  return {
    newlyOf: (slug: string) => news.get(hashedName(slug)),
    latest: [...news.values()].reduce((a, b) => (b > a ? b : a), ''),
  };
}
