import { rmSync } from 'node:fs';
import { ANSWERS_FOLDER, pruneAnswers } from '../assist/answers.js';
import { listSetAside } from '../capture/set-aside.js';
import { listSpool } from '../capture/spool.js';
import { listIfPresent, removeUnfinishedFiles } from '../git/private-files.js';
import { listRefs, retryOnRace, updateRefs } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import { TreeView } from '../git/tree-view.js';
import { dropBuriedOriginals } from '../store/originals.js';
import { DRAFT_CACHE_FOLDER } from '../store/session-draft.js';
import { PURGED, Tombstones } from '../store/tombstones.js';
import { pruneExports } from './export-logs.js';
import { replyCache } from './reply-cache.js';

const CACHES_WITH_TEXT = ['memory', 'drafts', 'recall', 'search'];

/** What plain `git fetch` keeps of a remote that holds the store as branches. */
const FETCHED_BRANCHES = ['sessions/*/*', 'archive/*', 'meta/index', 'meta/memory'].map(
  (name) => `refs/remotes/*/backstory/${name}`,
);

/** Removes deleted sessions from all that this clone derived from the refs. Takes tombstones' trees. */
export async function tidyAfterDeletion(repository: Repository, now: string, before?: string) {
  const open = (tree?: string) => new Tombstones(new TreeView(repository.objects, tree));
  const tombstones = open(now);
  await dropBuriedOriginals(repository, tombstones);
  for (const slug of listIfPresent(repository.privatePath('cache', DRAFT_CACHE_FOLDER))) {
    const path = repository.privatePath('cache', DRAFT_CACHE_FOLDER, slug);
    if (await tombstones.of(slug)) rmSync(path, { force: true });
  }
  rmSync(replyCache(repository).path, { force: true });
  await pruneExports(repository, tombstones);
  rmSync(repository.privatePath('cache', 'assist'), { recursive: true, force: true });
  await pruneAnswers(repository, tombstones);
  if (![...(await tombstones.beyond(open(before))).values()].includes(PURGED)) return;

  for (const { slug, path } of listSpool(repository.commonDir)) {
    if ((await tombstones.of(slug)) === PURGED) rmSync(path, { force: true });
  }
  removeUnfinishedFiles(repository.privatePath('cache'));
  for (const name of CACHES_WITH_TEXT)
    rmSync(repository.privatePath('cache', name), { recursive: true, force: true });
  rmSync(repository.privatePath(ANSWERS_FOLDER), { recursive: true, force: true });
  // Whose these were cannot be told.
  for (const { path } of listSetAside(repository)) rmSync(path, { force: true });
  await retryOnRace(async () => {
    const fetched = await listRefs(repository, ...FETCHED_BRANCHES);
    await updateRefs(
      repository,
      [...fetched].map(([ref, from]) => ({ ref, from, to: undefined })),
    );
  });
}
