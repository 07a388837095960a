/** Publishes one session on purpose, whatever the mode, and leaves the consent as it is. */
import { BackstoryError, UsageError } from '../base/errors.js';
import { nameOf } from '../base/identity.js';
import { abbreviated } from '../base/text.js';
import {
  NEVER,
  defaultRemoteName,
  endpointOf,
  remoteSetting,
  syncedRemotes,
} from '../config/remotes.js';
import { sessionSlug } from '../events/session-key.js';
import type { GitConfig } from '../git/repository.js';
import { withoutCredentials } from '../git/transport.js';
import { OwnSessions } from './own-sessions.js';
import type { SyncOptions } from './round.js';
import { type SyncResult, syncWith } from './sync.js';
import type { SyncedClone } from './synced-clone.js';
import { refuseCredentials, targetNamed } from './targets.js';

export interface SessionShareOptions extends Pick<SyncOptions, 'interactive' | 'onProgress'> {
  /** A remote's name, a URL or a path. By default the one that is shared with, or else the default remote. */
  remote?: string;
}

export interface SessionSharePlan {
  id: string;
  title: string;
  remote: string;
  url: string;
  hasConsent: boolean;
}

export async function planSessionShare(
  clone: SyncedClone,
  name: string,
  options: SessionShareOptions,
): Promise<SessionSharePlan> {
  const { record, remote, url } = await prepare(clone, name, options);
  const title = record.title ?? record.intent;
  return {
    id: record.id,
    title,
    remote: remote.name,
    url,
    hasConsent: remote.consent !== undefined,
  };
}

export async function shareSession(
  clone: SyncedClone,
  name: string,
  options: SessionShareOptions,
): Promise<SyncResult> {
  const { repository } = clone;
  const { git, record, remote, newUrl } = await prepare(clone, name, options);
  if (newUrl) await repository.setConfig(remoteSetting(remote.name, 'url'), newUrl);
  const consent = remote.consent ?? { since: NEVER, except: [], asBranches: false };
  const { interactive, onProgress } = options;
  const request = { interactive, onProgress, publishes: sessionSlug(record) };
  return syncWith(
    repository,
    newUrl ? await repository.config() : git,
    { ...remote, consent },
    request,
  );
}

async function prepare(clone: SyncedClone, name: string, options: SessionShareOptions) {
  clone.requirePerson('share sessions');
  const { repository } = clone;
  const record = await (await clone.wholeCatalog()).find(name.trim());
  const git = await repository.config();
  const { remote, newUrl } = targetNamed(repository, git, options.remote ?? usualRemote(git));
  if (newUrl) refuseCredentials(newUrl);
  const endpoint = endpointOf(git, remote.name, 'push') ?? remote.endpoint;
  if (!endpoint) throw new BackstoryError(`The remote ${remote.name} no longer exists.`);

  const { policy } = await OwnSessions.open(repository, git);
  const id = abbreviated(record.id);
  const consent = { since: '', except: [], asBranches: false };
  const reason = await policy.whyWithheld(record, { name: remote.name, consent });
  if (reason === 'private') {
    throw new BackstoryError(`${id} is private.`, `To let it go: backstory private ${id} --off`);
  }
  if (reason)
    throw new BackstoryError(`${id} is ${nameOf(record.author)}'s, and only they can share it.`);
  return {
    git,
    record,
    newUrl,
    remote: { ...remote, endpoint },
    url: withoutCredentials(endpoint.url),
  };
}

function usualRemote(git: GitConfig): string {
  const [shared, another] = syncedRemotes(git).filter(({ consent }) => consent);
  const name = another ? undefined : (shared?.name ?? defaultRemoteName(git));
  if (name !== undefined) return name;
  throw new UsageError(
    'Name the remote to publish it on.',
    'For example: backstory share origin --session <id>',
  );
}
