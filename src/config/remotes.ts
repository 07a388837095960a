/** What this clone's git config says about remotes. None of it may come from a committed file. */
import type { GitConfig } from '../git/repository.js';
import { isSameRepository } from '../git/same-repository.js';
import { withoutCredentials, type Endpoint } from '../git/transport.js';

export interface Consent {
  /** Sessions that started before this time are not published. */
  since: string;
  /** Nor are these, which existed before consent although their clock says otherwise. */
  except: readonly string[];
  asBranches: boolean;
  /** A session waits until code that it wrote or checked has reached the remote. */
  pushedOnly?: boolean;
}

export interface Remote {
  name: string;
  /** Undefined when the remote that the user consented to no longer exists. */
  endpoint: Endpoint | undefined;
  /** Its deletions apply here, and its version of our sessions is merged into ours. */
  trusted: boolean;
  consent: Consent | undefined;
  /** Why a consent that was given does not apply now. */
  lapsed?: string;
  /** The URL that our copies of its refs came from. */
  fetchedFrom?: string;
}

/** As the start of a consent, it covers no session: it sorts after every time. */
export const NEVER = '~';
export const PRIVATE_SETTING = 'backstory.private';
export const CONSENT_SETTINGS = [
  'shareUrl',
  'shareSince',
  'sharePushedSince',
  'shareExcept',
  'shareAsBranches',
] as const;
type RemoteSetting =
  (typeof CONSENT_SETTINGS)[number] | 'url' | 'trusted' | 'fetchedFrom' | 'movedTo';

const DEFAULT_TIMEOUT_SECONDS = 20;

export function remoteSetting(remote: string, setting: RemoteSetting): string {
  return `backstory.${remote}.${setting}`;
}

export function gitRemoteNames(git: GitConfig): string[] {
  return namesIn(git, /^remote\.(.+)\.url$/);
}

/** Not the current branch's remote, which a checkout of a pull request points at the fork. */
export function defaultRemoteName(git: GitConfig): string | undefined {
  const names = gitRemoteNames(git);
  const preferred = [git.get('checkout.defaultremote')?.at(-1), 'origin'];
  const only = names.length === 1 ? names[0] : undefined;
  return preferred.find((name) => name !== undefined && names.includes(name)) ?? only;
}

/** The remotes that a plain `sync` talks to: those the user named, and the default one. */
export function syncedRemotes(git: GitConfig): Remote[] {
  const named = namesIn(git, /^backstory\.(.+)\.(?:url|shareurl|trusted)$/);
  return [...new Set(named.concat(defaultRemoteName(git) ?? []))]
    .map((name) => remoteNamed(git, name))
    .filter(({ endpoint, lapsed }) => endpoint ?? lapsed);
}

/** The names under which copies lie whose remote was removed or renamed, or points elsewhere. */
export function formerRemotes(git: GitConfig) {
  return namesIn(git, /^backstory\.(.+)\.fetchedfrom$/)
    .filter((name) => !endpointOf(git, name, 'fetch'))
    .map((name) => ({
      name,
      url: valuesOf(git, name, 'fetchedFrom')?.at(-1) ?? '',
      movedTo: valuesOf(git, name, 'movedTo')?.at(-1),
    }));
}

/** The consent that was given for this repository, under any name or spelling, paused or not. */
export function consentFor(git: GitConfig, url: string): Consent | undefined {
  const name = namesIn(git, /^backstory\.(.+)\.shareurl$/).find((each) =>
    isSameRepository(valuesOf(git, each, 'shareUrl')?.at(-1) ?? '', url),
  );
  return name === undefined ? undefined : storedConsent(git, name);
}

export function remoteNamed(git: GitConfig, name: string): Remote {
  const ours = (setting: RemoteSetting) => valuesOf(git, name, setting);
  const consentedUrl = ours('shareUrl')?.at(-1);
  const endpoint = endpointOf(git, name, consentedUrl === undefined ? 'fetch' : 'push');
  const lapsed = consentedUrl === undefined ? undefined : whyLapsed(name, consentedUrl, endpoint);
  const consent = consentedUrl !== undefined && !lapsed ? storedConsent(git, name) : undefined;
  const trusted =
    consent !== undefined || (isOn(ours('trusted')) ?? name === defaultRemoteName(git));
  return { name, endpoint, trusted, consent, lapsed, fetchedFrom: ours('fetchedFrom')?.at(-1) };
}

export function endpointOf(git: GitConfig, name: string, use: 'fetch' | 'push') {
  const setting = (key: string) => git.get(`remote.${name}.${key}`)?.[0];
  const pushUrl = use === 'push' ? setting('pushurl') : undefined;
  const url = pushUrl ?? setting('url') ?? git.get(remoteSetting(name, 'url'))?.at(-1);
  if (!url) return undefined;
  const [proxy, uploadPack, receivePack] = ['proxy', 'uploadpack', 'receivepack'].map(setting);
  return { url, proxy, uploadPack, receivePack } satisfies Endpoint;
}

/** Slugs of the sessions that `private` withholds. */
export function privateSessions(git: GitConfig): ReadonlySet<string> {
  return new Set(git.get(PRIVATE_SETTING));
}

export function fetchesInBackground(git: GitConfig): boolean {
  return isOn(git.get('backstory.autofetch')) ?? true;
}

export function isPartialClone(git: GitConfig): boolean {
  const promisors = namesIn(git, /^remote\.(.+)\.promisor$/);
  return git.has('extensions.partialclone') || promisors.length > 0;
}

export function timeoutMs(git: GitConfig): number {
  const seconds = Number(git.get('backstory.timeout')?.at(-1));
  return 1000 * (seconds > 0 ? seconds : DEFAULT_TIMEOUT_SECONDS);
}

function valuesOf(git: GitConfig, name: string, setting: RemoteSetting) {
  return git.get(remoteSetting(name, setting).replace(/\w+$/, lower));
}

function storedConsent(git: GitConfig, name: string): Consent | undefined {
  const pushedSince = valuesOf(git, name, 'sharePushedSince')?.at(-1);
  const since = pushedSince ?? valuesOf(git, name, 'shareSince')?.at(-1);
  if (since === undefined) return undefined;
  return {
    since,
    except: valuesOf(git, name, 'shareExcept') ?? [],
    asBranches: isOn(valuesOf(git, name, 'shareAsBranches')) ?? false,
    pushedOnly: pushedSince !== undefined,
  };
}

function whyLapsed(name: string, consentedUrl: string, endpoint: Endpoint | undefined) {
  if (!endpoint) return `Sharing is paused: the remote ${name} no longer exists.`;
  if (withoutCredentials(endpoint.url) === consentedUrl) return undefined;
  return `Sharing is paused: ${name} no longer points at ${consentedUrl}.`;
}

function namesIn(git: GitConfig, pattern: RegExp): string[] {
  return [...git.keys()].flatMap((key) => pattern.exec(key)?.[1] ?? []);
}

export function isOn(values: readonly string[] | undefined): boolean | undefined {
  const value = values?.at(-1);
  return value === undefined ? undefined : /^(true|yes|on|1)$/i.test(value);
}

function lower(text: string): string {
  return text.toLowerCase();
}
