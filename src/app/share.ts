import { loadConfig } from '../config/config.js';
import { CONSENT_SETTINGS, endpointOf } from '../config/remotes.js';
import { remoteSetting, syncedRemotes } from '../config/remotes.js';
import { BackstoryError, UsageError } from '../git/errors.js';
import type { Repository } from '../git/repository.js';
import { withoutCredentials } from '../git/transport.js';
import { sessionSlug } from '../model/session-key.js';
import { installPrePushHook, removePrePushHook, type HookSetup } from '../setup/pre-push-hook.js';
import { BRANCH_NAMESPACE, NAMESPACE } from '../store/layout.js';
import { targetNamed } from '../sync/targets.js';
import { OwnSessions } from './own-sessions.js';

/** What sharing with a remote would publish. Nothing has changed yet. */
export interface SharePlan {
  remote: string;
  url: string;
  capture: 'full' | 'summary';
  /** Earlier sessions of this user that are neither private nor shared there already. */
  existing: number;
}

export interface ShareOptions {
  /** Also publish the sessions from before now. */
  existing?: boolean;
  /** For a host that takes only branches. */
  asBranches?: boolean;
}

export interface ShareResult extends SharePlan {
  sharesExisting: boolean;
  namespace: string;
  hook: HookSetup;
}

const HOLDS_CREDENTIAL = /^[\w+.-]+:\/\/[^/]*:[^/]*@|^https?:\/\/[^/]{20,}@/i;
const THE_BEGINNING = new Date(0).toISOString();

export async function planShare(repository: Repository, target: string): Promise<SharePlan> {
  const { git, remote, url } = await resolveTarget(repository, target);
  const own = await OwnSessions.open(repository, git);
  const consent = remote.consent ?? { since: '~', except: [], asBranches: false };
  const { beforeConsent } = await own.standing({ ...remote, consent });
  const { capture } = await loadConfig(repository.workTree, git);
  return { remote: remote.name, url, capture, existing: beforeConsent.length };
}

/** Records the user's consent in this clone's git config, and installs the pre-push hook. */
export async function share(repository: Repository, target: string, options: ShareOptions) {
  const plan = await planShare(repository, target);
  const { git, remote, url, newUrl } = await resolveTarget(repository, target);
  const now = new Date().toISOString();
  const records = await (await OwnSessions.open(repository, git)).records();
  const fromNow = {
    since: now,
    except: records.filter(({ date }) => date >= now).map(sessionSlug),
  };
  const { since, except } = options.existing
    ? { since: THE_BEGINNING, except: [] }
    : (remote.consent ?? fromNow);
  const asBranches = options.asBranches === true || remote.consent?.asBranches === true;

  const set = (setting: Parameters<typeof remoteSetting>[1], ...values: string[]) =>
    repository.setConfig(remoteSetting(remote.name, setting), ...values);
  // The URL is the consent, so it is there only while the limits on it are whole.
  await set('shareUrl');
  if (newUrl) await set('url', newUrl);
  await set('shareExcept', ...except);
  await set('shareSince', since);
  await set('shareAsBranches', ...(asBranches ? ['true'] : []));
  await set('shareUrl', url);

  return {
    ...plan,
    sharesExisting: since === THE_BEGINNING,
    namespace: asBranches ? BRANCH_NAMESPACE : NAMESPACE,
    hook: installPrePushHook(repository, git),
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
  if (names.length === shared.length) removePrePushHook(repository);
  return names;
}

async function resolveTarget(repository: Repository, target: string) {
  const git = await repository.config();
  const { remote, newUrl } = targetNamed(repository, git, target);
  const url = newUrl ?? endpointOf(git, remote.name, 'push')?.url;
  if (url === undefined) {
    throw new BackstoryError(
      `The remote ${remote.name} no longer exists.`,
      'Add it again, or run: backstory share --off',
    );
  }
  if (newUrl !== undefined && HOLDS_CREDENTIAL.test(newUrl)) {
    throw new UsageError(
      'That URL holds a password or token, which would be stored.',
      "Leave it out, and let git's credential helper supply it.",
    );
  }
  return { git, remote, newUrl, url: withoutCredentials(url) };
}
