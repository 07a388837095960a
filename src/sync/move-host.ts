import { resolve } from 'node:path';
import { BackstoryError, UsageError } from '../base/errors.js';
import {
  endpointOf,
  formerRemotes,
  gitRemoteNames,
  remoteNamed,
  syncedRemotes,
  type Remote,
} from '../config/remotes.js';
import { listRefs, retryOnRace } from '../git/refs.js';
import type { GitConfig, Repository } from '../git/repository.js';
import { isSameRepository } from '../git/same-repository.js';
import { withoutCredentials } from '../git/transport.js';
import { withWriteLock } from '../store/write-lock.js';
import { carryCopies, type Carried } from './carry-copies.js';
import { followUrl, formerName, markMoved, namespacesOf, urlsLeftBehind } from './former-copies.js';
import type { SyncOptions } from './round.js';
import { syncWith } from './sync.js';
import { refuseCredentials, URL_LIKE } from './targets.js';

export interface HostMove extends Carried {
  from: string;
  /** Why the old host was not asked, so that only what this clone had fetched goes. */
  problem?: string;
}

/** The old host's URL, from a remote's name, a URL or a path. It need not exist any more. */
export function oldUrlOf(repository: Repository, git: GitConfig, given: string, newUrl: string) {
  refuseCredentials(given);
  const isKnown = allRemotes(git).some(({ fetchedFrom }) => fetchedFrom === given);
  const asGiven = isKnown || URL_LIKE.test(given) ? given : resolve(repository.cwd, given);
  const url = withoutCredentials(endpointOf(git, given, 'fetch')?.url ?? asGiven);
  if (!isSameRepository(url, newUrl)) return url;
  throw new UsageError(
    `${given} is the repository that you are sharing with, so there is nothing to move.`,
    'Give --move-from the URL that it had before.',
  );
}

/** Fetches all that the old host will still give, and readies it for the next sync with the new. */
export async function moveHost(
  repository: Repository,
  from: string,
  to: { name: string; url: string },
  options: Pick<SyncOptions, 'interactive' | 'onProgress'>,
): Promise<HostMove> {
  const inTurn = <Result>(work: (git: GitConfig) => Promise<Result>) =>
    withWriteLock(
      repository,
      () => retryOnRace(async () => work(await repository.config())),
      'sync',
    );
  await inTurn((git) => followUrl(repository, git, to.name, to.url));

  const git = await repository.config();
  const holders = holdersOf(git, from);
  const [{ name, endpoint } = remoteNamed(git, formerName(to.name, from))] = holders;
  const old = { name, endpoint: endpoint ?? { url: from }, trusted: false, consent: undefined };
  const { problem } = await syncWith(repository, git, old, {
    ...options,
    all: true,
    fetchOnly: true,
  });

  const names = holdersOf(await repository.config(), from).map((holder) => holder.name);
  const namespaces = names.flatMap(namespacesOf);
  if (names.length === 0 || (await listRefs(repository, ...namespaces)).size === 0) {
    const known = urlsLeftBehind(git, to.name, to.url);
    throw new BackstoryError(
      `There is nothing to move: ${from} ${problem ? 'cannot be reached' : 'holds no sessions'}, and this clone has none from there.`,
      known.length > 0 ? `It has some from: ${known.join(', ')}` : 'Check the URL.',
    );
  }
  const carried = await inTurn((git) => carryCopies(repository, git, namespaces, to.name));
  await inTurn(async (git) => {
    for (const former of formerRemotes(git).filter((each) => names.includes(each.name)))
      await markMoved(repository, former.name, to.url);
  });
  return { from, ...carried, problem: problem?.replace(name, from) };
}

/** The names under which this clone has copies from that URL. */
function holdersOf(git: GitConfig, url: string): Remote[] {
  return allRemotes(git)
    .filter(({ fetchedFrom }) => fetchedFrom !== undefined && isSameRepository(fetchedFrom, url))
    .map((remote) => {
      const isStillThere =
        remote.endpoint && isSameRepository(withoutCredentials(remote.endpoint.url), url);
      return isStillThere ? remote : { ...remote, endpoint: undefined };
    });
}

function allRemotes(git: GitConfig): Remote[] {
  const names = [...syncedRemotes(git), ...formerRemotes(git)].map(({ name }) => name);
  return [...new Set([...gitRemoteNames(git), ...names])].map((name) => remoteNamed(git, name));
}
