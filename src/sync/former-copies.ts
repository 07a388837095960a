/**
 * Our copies of a remote's refs belong to the URL that they came from. When the remote points
 * elsewhere they get a name of their own, under which they are read but never pushed.
 */
import { distinct } from '../base/groups.js';
import { shortHash } from '../base/hash.js';
import { formerRemotes, remoteNamed, remoteSetting } from '../config/remotes.js';
import { listRefs, updateRefs } from '../git/refs.js';
import type { GitConfig, Repository } from '../git/repository.js';
import { isSameRepository } from '../git/same-repository.js';
import { INDEX, RECENT, REMOTES_NAMESPACE } from '../store/layout.js';
import { copyNamespace, FETCHED_BY_GIT } from '../store/ref-set.js';

/** It sorts after the slash that ends a namespace, so readers meet the remote's own copy first. */
const WAS = '_was_';

export function formerName(remote: string, url: string): string {
  return `${remote}${WAS}${shortHash(url, 8)}`;
}

/** The URLs that this remote had before `url`, whose sessions were not moved to a new host. */
export function urlsLeftBehind(git: GitConfig, remote: string, url: string): string[] {
  const setAside = formerRemotes(git)
    .filter(({ name, movedTo }) => name.startsWith(remote + WAS) && movedTo === undefined)
    .map((former) => former.url);
  return distinct([...setAside, urlLeft(git, remote, url)]).filter(
    (each) => !isSameRepository(each, url),
  );
}

/** The URL that the remote's copies came from, if that is another repository than `url`. */
export function urlLeft(git: GitConfig, remote: string, url: string): string | undefined {
  const { fetchedFrom } = remoteNamed(git, remote);
  return fetchedFrom === undefined || isSameRepository(fetchedFrom, url) ? undefined : fetchedFrom;
}

/**
 * Makes the remote's copies those of `url`: sets aside others, and takes up any that this URL left
 * under another name. Each step is safe if the next never happens. Returns whether refs moved.
 */
export async function followUrl(repository: Repository, git: GitConfig, name: string, url: string) {
  const left = urlLeft(git, name, url);
  if (left !== undefined) await setAside(repository, name, left);
  // Not in the cache, which may be deleted.
  if (remoteNamed(git, name).fetchedFrom !== url)
    await repository.setConfig(remoteSetting(name, 'fetchedFrom'), url);

  const former = formerRemotes(git).find(
    (each) => each.name !== name && isSameRepository(each.url, url),
  );
  if (!former || (await refsUnder(repository, copyNamespace(name))).size > 0)
    return left !== undefined;
  await renameCopies(repository, former.name, name);
  for (const setting of ['movedTo', 'fetchedFrom'] as const)
    await repository.setConfig(remoteSetting(former.name, setting));
  return true;
}

/** Its sessions stay. Its index goes, or what it alone lists would fail every later `export`. */
export async function markMoved(repository: Repository, former: string, url: string) {
  await repository.setConfig(remoteSetting(former, 'movedTo'), url);
  const indexes = await listRefs(
    repository,
    ...namespacesOf(former).flatMap((each) => [`${each}/${INDEX}`, `${each}/${RECENT}`]),
  );
  await updateRefs(
    repository,
    [...indexes].map(([ref, from]) => ({ ref, from, to: undefined })),
  );
}

async function setAside(repository: Repository, name: string, url: string): Promise<void> {
  const refs = [...(await listRefs(repository, REMOTES_NAMESPACE)).keys()];
  const hasCopies = (remote: string) =>
    namespacesOf(remote).some((namespace) => refs.some((ref) => ref.startsWith(`${namespace}/`)));
  if (!hasCopies(name)) return;
  let former = formerName(name, url);
  while (hasCopies(former)) former += '_';
  await repository.setConfig(remoteSetting(former, 'fetchedFrom'), url);
  await renameCopies(repository, name, former);
}

/** The new refs first, since git can be killed halfway through a transaction. */
async function renameCopies(repository: Repository, from: string, to: string): Promise<void> {
  const existing = await refsUnder(repository, ...namespacesOf(to));
  const moves = [...(await refsUnder(repository, ...namespacesOf(from)))]
    .map(([old, oid]) => ({
      old,
      oid,
      ref: copyNamespace(to) + old.slice(copyNamespace(from).length),
    }))
    .filter(({ ref }) => !existing.has(ref));
  await updateRefs(
    repository,
    moves.map(({ ref, oid }) => ({ ref, from: undefined, to: oid })),
  );
  await updateRefs(
    repository,
    moves.map(({ old, oid }) => ({ ref: old, from: oid, to: undefined })),
  );
}

export function namespacesOf(remote: string): string[] {
  return [copyNamespace(remote), copyNamespace(remote) + FETCHED_BY_GIT];
}

function refsUnder(repository: Repository, ...namespaces: string[]) {
  return listRefs(repository, ...namespaces.map((namespace) => `${namespace}/`));
}
