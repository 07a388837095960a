/** Keeps the global tier in a remote of the user's own, with the same sync as a project's. */
import { requirePerson } from '../agents/shell.js';
import { BackstoryError } from '../base/errors.js';
import { remoteNamed, remoteSetting } from '../config/remotes.js';
import type { Repository } from '../git/repository.js';
import { withoutCredentials } from '../git/transport.js';
import type { SyncOptions } from '../sync/round.js';
import { syncEach, type SyncReport } from '../sync/sync-remotes.js';
import { storableUrl } from '../sync/targets.js';
import { createGlobalRepository, openGlobalRepository } from './global-store.js';

const REMOTE = 'backup';
const SETTINGS = ['shareUrl', 'url', 'shareSince', 'shareAsBranches'] as const;

/** `cwd` is where a relative path starts. Returns the URL as it is stored. */
export async function setBackupRemote(
  given: string,
  cwd: string,
  asBranches = false,
): Promise<string> {
  requirePerson('name a backup remote');
  const url = storableUrl(given, cwd);
  const repository = await createGlobalRepository();
  await forgetRemote(repository);
  const values = {
    url,
    shareSince: new Date(0).toISOString(),
    shareAsBranches: String(asBranches),
    shareUrl: withoutCredentials(url),
  };
  for (const setting of SETTINGS.toReversed())
    await repository.setConfig(remoteSetting(REMOTE, setting), values[setting]);
  return values.shareUrl;
}

export async function backupRemote(): Promise<string | undefined> {
  const repository = await openGlobalRepository();
  const url = repository && remoteNamed(await repository.config(), REMOTE).endpoint?.url;
  return url && withoutCredentials(url);
}

/** Returns the URL that it had. */
export async function removeBackupRemote(): Promise<string | undefined> {
  const [url, repository] = [await backupRemote(), await openGlobalRepository()];
  if (repository) await forgetRemote(repository);
  return url;
}

/** A push also takes in what the remote has, since it must build on that. */
export async function syncBackup(
  direction: 'push' | 'pull',
  options: SyncOptions = {},
): Promise<SyncReport> {
  if (direction === 'push') requirePerson('push the global learnings');
  const repository = await openGlobalRepository();
  const remote = repository && remoteNamed(await repository.config(), REMOTE);
  if (!repository || !remote?.endpoint) {
    throw new BackstoryError(
      'No backup remote is set.',
      'Name a private repository: backstory backup remote add <url>',
    );
  }
  return syncEach(repository, [remote], {
    ...options,
    isBackup: true,
    fetchOnly: direction === 'pull',
  });
}

async function forgetRemote(repository: Repository): Promise<void> {
  for (const setting of SETTINGS) await repository.setConfig(remoteSetting(REMOTE, setting));
}
