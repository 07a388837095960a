import { BackstoryError } from '../base/errors.js';
import { remoteSetting, syncedRemotes, type Remote } from '../config/remotes.js';
import type { Repository } from '../git/repository.js';
import { withoutCredentials } from '../git/transport.js';
import { keepPushHookIfPossible } from './push-hook/install.js';
import type { SyncOptions } from './round.js';
import { isDone, syncWith, type SyncResult } from './sync.js';
import type { SyncedClone } from './synced-clone.js';
import { targetNamed } from './targets.js';
import { tidyObjects } from './tidy-objects.js';
import { tidyRefs } from './tidy-refs.js';

export interface SyncRequest extends SyncOptions {
  /** A remote's name, a URL or a path. By default, the default remote and all that were named. */
  remote?: string;
  /** From now on, apply that remote's deletions here and merge its versions of our sessions. */
  trust?: boolean;
}

export interface SyncReport {
  remotes: SyncResult[];
  /** Why a consent that was given does not apply. */
  paused: string[];
  /** False when anything was refused, blocked, unreachable or paused. */
  ok: boolean;
}

export async function sync(clone: SyncedClone, request: SyncRequest): Promise<SyncReport> {
  if (request.trust && !request.dryRun) clone.requirePerson('trust a remote');
  if (request.repair && !request.dryRun) clone.requirePerson("replace a remote's refs");
  await clone.catchUp();
  const report = await syncRequested(clone.repository, request);
  if (request.dryRun) return report;
  await clone.maintain();
  await clone.remember();
  return report;
}

async function syncRequested(repository: Repository, request: SyncRequest): Promise<SyncReport> {
  if (!request.dryRun) await keepPushHookIfPossible(repository);
  const git = await repository.config();
  if (request.remote === undefined) {
    const remotes = syncedRemotes(git);
    if (remotes.length > 0) return syncEach(repository, remotes, request);
    throw new BackstoryError(
      'This repository has no default remote to sync with.',
      'Name one: backstory sync <remote|url>. Without any, write a file: backstory sync --bundle FILE',
    );
  }

  const { remote, newUrl } = targetNamed(repository, git, request.remote);
  const remember = async (setting: 'url' | 'trusted', value: string) => {
    if (!request.dryRun) await repository.setConfig(remoteSetting(remote.name, setting), value);
  };
  // Its older sessions are fetched on demand, which needs the URL again.
  const isNew = newUrl !== undefined && !git.has(remoteSetting(remote.name, 'url'));
  if (isNew) await remember('url', withoutCredentials(newUrl));
  if (request.trust) await remember('trusted', 'true');
  const trusted = remote.trusted || request.trust === true;
  const report = await syncEach(repository, [{ ...remote, trusted }], request);
  if (isNew && !request.dryRun && report.remotes.some(({ problem }) => problem)) {
    // It may well be a typing mistake, which must not fail every later sync.
    await repository.setConfig(remoteSetting(remote.name, 'url'));
  }
  return report;
}

export async function syncEach(
  repository: Repository,
  remotes: readonly Remote[],
  options: SyncOptions,
): Promise<SyncReport> {
  const git = await repository.config();
  const results: SyncResult[] = [];
  for (const remote of remotes) {
    if (remote.endpoint) results.push(await syncWith(repository, git, remote, options));
  }
  if (!options.dryRun) {
    await tidyObjects(repository);
    await tidyRefs(repository);
  }
  const paused = options.fetchOnly ? [] : remotes.flatMap(({ lapsed }) => lapsed ?? []);
  return { remotes: results, paused, ok: paused.length === 0 && results.every(isDone) };
}
