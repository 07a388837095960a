import { BackstoryError } from '../base/errors.js';
import { loadConfig } from '../config/config.js';
import {
  CONSENT_SETTINGS,
  consentFor,
  endpointOf,
  NEVER,
  remoteSetting,
  syncedRemotes,
} from '../config/remotes.js';
import { sessionSlug } from '../events/session-key.js';
import type { GitConfig, Repository } from '../git/repository.js';
import { withoutCredentials } from '../git/transport.js';
import { BRANCH_NAMESPACE, NAMESPACE } from '../store/layout.js';
import { urlsLeftBehind } from './former-copies.js';
import { moveHost, oldUrlOf, type HostMove } from './move-host.js';
import { OwnSessions } from './own-sessions.js';
import { installPushHook, removePushHook, type HookSetup } from './push-hook/install.js';
import { codeRemoteOf } from './pushed-code.js';
import type { SyncedClone } from './synced-clone.js';
import { refuseCredentials, targetNamed } from './targets.js';

/** What sharing with a remote would publish. Nothing has changed yet. */
export interface SharePlan {
  remote: string;
  url: string;
  capture: 'full' | 'summary';
  /** Earlier sessions of this user that are neither private nor shared there already. */
  existing: number;
  /** The URL whose sessions and memory would be published too. */
  moveFrom?: string;
  /** Set when a session would wait until its code has reached this remote of git's. */
  waitsForCodeOn?: string;
}

export interface ShareOptions {
  /** Publish a session only once its code is pushed. By default an earlier consent decides, or else no. */
  pushedOnly?: boolean;
  /** Also publish the sessions from before now. */
  existing?: boolean;
  /** For a host that takes only branches. */
  asBranches?: boolean;
  /** The team's old host, by URL or name. All that it held is published too, whoever wrote it. */
  moveFrom?: string;
  /** Git may ask for the old host's password. */
  interactive?: boolean;
}

export interface ShareResult extends SharePlan {
  sharesExisting: boolean;
  namespace: string;
  hook: HookSetup;
  moved?: HostMove;
  /** URLs that this remote had. What came from them stays in this clone. */
  formerUrls?: string[];
}

const THE_BEGINNING = new Date(0).toISOString();

export async function planShare(
  clone: SyncedClone,
  target: string,
  options: ShareOptions = {},
): Promise<SharePlan> {
  const { repository } = await forPerson(clone);
  const { git, remote, url, from, earlier } = await resolveTarget(repository, target, options);
  const own = await OwnSessions.open(repository, git);
  const consent = {
    ...(earlier ?? { since: NEVER, except: [], asBranches: false }),
    pushedOnly: false,
  };
  const { beforeConsent } = await own.standing({ ...remote, consent });
  const { capture } = await loadConfig(repository.workTree, git);
  const pushedOnly = options.pushedOnly ?? earlier?.pushedOnly ?? false;
  return {
    remote: remote.name,
    url,
    capture,
    existing: beforeConsent.length,
    moveFrom: from,
    waitsForCodeOn: pushedOnly ? requireCodeRemote(git, remote.name) : undefined,
  };
}

/** Whether this would be a first consent, in a repository whose code is pushed somewhere. */
export async function canWaitForCode(
  repository: Repository,
  target: string,
  options: ShareOptions,
) {
  const { git, remote, earlier } = await resolveTarget(repository, target, options);
  return earlier === undefined && codeRemoteOf(git, remote.name) !== undefined;
}

/** Records the user's consent in this clone's git config, and makes `git push` carry the sessions. */
export async function share(clone: SyncedClone, target: string, options: ShareOptions) {
  const { repository } = await forPerson(clone);
  const { git, remote, url, newUrl, from, earlier } = await resolveTarget(
    repository,
    target,
    options,
  );
  const { interactive } = options;
  const moved =
    from === undefined
      ? undefined
      : await moveHost(repository, from, { name: remote.name, url }, { interactive });
  const plan = await planShare(clone, target, options);
  const now = new Date().toISOString();
  const records = await (await OwnSessions.open(repository, git)).records();
  const fromNow = {
    since: now,
    except: records.filter(({ date }) => date >= now).map(sessionSlug),
  };
  const { since, except } = options.existing
    ? { since: THE_BEGINNING, except: [] }
    : (earlier ?? fromNow);
  const asBranches = options.asBranches === true || remote.consent?.asBranches === true;

  const set = (setting: Parameters<typeof remoteSetting>[1], ...values: string[]) =>
    repository.setConfig(remoteSetting(remote.name, setting), ...values);
  // The URL is the consent, so it is there only while the limits on it are whole.
  await set('shareUrl');
  if (newUrl) await set('url', newUrl);
  await set('shareExcept', ...except);
  // The first release knows no such mode. It must then publish nothing, and not everything.
  const isPushedOnly = plan.waitsForCodeOn !== undefined;
  await set('shareSince', isPushedOnly ? NEVER : since);
  await set('sharePushedSince', ...(isPushedOnly ? [since] : []));
  await set('shareAsBranches', ...(asBranches ? ['true'] : []));
  await set('shareUrl', url);
  const left = urlsLeftBehind(await repository.config(), remote.name, url);

  return {
    ...plan,
    sharesExisting: since === THE_BEGINNING,
    namespace: asBranches ? BRANCH_NAMESPACE : NAMESPACE,
    hook: await installPushHook(repository, git),
    moved,
    formerUrls: left.length > 0 ? left : undefined,
  } satisfies ShareResult;
}

/** Withdraws consent, for one remote or all. Returns their names. What was pushed stays there. */
export async function stopSharing(repository: Repository, target?: string) {
  const git = await repository.config();
  const shared = syncedRemotes(git).filter(({ consent, lapsed }) => consent ?? lapsed);
  const only = target === undefined ? undefined : targetNamed(repository, git, target).remote.name;
  const names = shared.map(({ name }) => name).filter((name) => name === (only ?? name));
  for (const name of names) {
    for (const setting of CONSENT_SETTINGS)
      await repository.setConfig(remoteSetting(name, setting));
  }
  if (names.length === shared.length) await removePushHook(repository);
  return names;
}

function requireCodeRemote(git: GitConfig, name: string): string {
  const remote = codeRemoteOf(git, name);
  if (remote !== undefined) return remote;
  throw new BackstoryError(
    'This repository has no default remote, so its code would never count as pushed.',
    'Add one, or share every session: backstory share <url> --no-pushed-only',
  );
}

async function forPerson(clone: SyncedClone): Promise<SyncedClone> {
  clone.requirePerson('share sessions');
  await clone.catchUp();
  return clone;
}

async function resolveTarget(repository: Repository, target: string, { moveFrom }: ShareOptions) {
  const git = await repository.config();
  const { remote, newUrl } = targetNamed(repository, git, target);
  const url = newUrl ?? endpointOf(git, remote.name, 'push')?.url;
  if (url === undefined) {
    throw new BackstoryError(
      `The remote ${remote.name} no longer exists.`,
      'Add it again, or run: backstory share --off',
    );
  }
  if (newUrl !== undefined) refuseCredentials(newUrl);
  const shown = withoutCredentials(url);
  const from = moveFrom === undefined ? undefined : oldUrlOf(repository, git, moveFrom, shown);
  // What was withheld from this repository, or from the team's old one, stays withheld, and no more.
  const earlier = remote.consent ?? consentFor(git, from ?? shown);
  return { git, remote, newUrl, url: shown, from, earlier };
}
