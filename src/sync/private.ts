import { storedOrWaiting } from '../capture/waiting-sessions.js';
import {
  formerRemotes,
  PRIVATE_SETTING,
  privateSessions,
  syncedRemotes,
} from '../config/remotes.js';
import { type SessionKey, sessionSlug } from '../events/session-key.js';
import { Repository } from '../git/repository.js';
import { visitedBy } from '../store/visited.js';
import { withWriteLock } from '../store/write-lock.js';
import { OwnSessions } from './own-sessions.js';
import type { SyncedClone } from './synced-clone.js';

export interface PrivateResult {
  id: string;
  /** Still true after `--off` for one that shares turns with another private session. */
  private: boolean;
  /** The remotes that already have some of it. Only a purge takes it back. */
  pushedTo: string[];
}

export async function setPrivate(
  clone: SyncedClone,
  given: string,
  isPrivate: boolean,
): Promise<PrivateResult> {
  if (!isPrivate) clone.requirePerson('let a private session be shared');
  const { repository } = clone;
  const catalog = await clone.wholeCatalog();
  const name = given.trim();
  const current = clone.agent?.session;
  const key =
    current?.id === name
      ? current
      : await storedOrWaiting(repository.commonDir, name, () => catalog.find(name));
  return markPrivate(repository, key, isPrivate);
}

/** The session need not have been stored yet. */
export async function markPrivate(
  repository: Repository,
  key: SessionKey,
  isPrivate = true,
): Promise<PrivateResult> {
  const config = await repository.config();
  const slug = sessionSlug(key);
  if (isPrivate) await withhold(repository, [slug]);
  else if (privateSessions(config).has(slug)) {
    await repository.editConfig('--fixed-value', '--unset-all', PRIVATE_SETTING, slug);
  }

  // A sync that is under way may be pushing it.
  const open = async () => OwnSessions.open(repository, await repository.config());
  const { policy } = await withWriteLock(repository, open, 'sync');
  const record = await policy.recordOf(slug);
  const pushedTo: string[] = [];
  const current = syncedRemotes(config).map(({ name }) => ({ name, url: name }));
  for (const { name, url: shown } of [...current, ...formerRemotes(config)]) {
    if (record && (await policy.tipsOn(name, record)).length > 0) pushedTo.push(shown);
  }
  const staysPrivate = isPrivate || (record !== undefined && (await policy.isPrivate(record)));
  return { id: key.id, private: staysPrivate, pushedTo };
}

/**
 * One value at a time, so that no other session is ever briefly unprotected. Their edits in other
 * repositories are withheld there.
 */
export async function withhold(repository: Repository, slugs: readonly string[]): Promise<void> {
  const already = privateSessions(await repository.config());
  const fresh = slugs.filter((each) => !already.has(each));
  for (const slug of fresh) {
    await repository.editConfig('--add', PRIVATE_SETTING, slug);
  }
  for (const { slug, workTree } of visitedBy(repository, fresh)) {
    const other = await Repository.open(workTree);
    await withhold(other, [slug]).finally(() => other.close());
  }
}

/** A fork is known by its parent's events, so it needs a mark of its own before those go. */
export async function withholdForksOfPrivate(repository: Repository, doomed: readonly string[]) {
  const config = await repository.config();
  const marked = privateSessions(config);
  const parents = doomed.filter((slug) => marked.has(slug));
  if (parents.length === 0) return;
  const own = await OwnSessions.open(repository, new Map(config).set(PRIVATE_SETTING, parents));
  const forks: string[] = [];
  for (const record of await own.records()) {
    if (await own.policy.isPrivate(record)) forks.push(sessionSlug(record));
  }
  await withhold(repository, forks);
}
