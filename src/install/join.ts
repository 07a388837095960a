import { BackstoryError } from '../base/errors.js';
import { defaultRemoteName, syncedRemotes } from '../config/remotes.js';
import { Repository } from '../git/repository.js';
import { refuseCredentials, targetNamed } from '../sync/targets.js';

/** Where a team shares: the remote that is named, else one that this clone shares with, else the default. */
export async function remoteToJoin(repository: Repository, given: string | undefined) {
  const git = await repository.config();
  const shared = syncedRemotes(git).find(({ consent }) => consent);
  const target = given ?? shared?.name ?? defaultRemoteName(git);
  if (target === undefined) {
    throw new BackstoryError(
      'This repository has no default remote, so there is no team to join.',
      'Name one: backstory join <remote|url>. To record for yourself alone: backstory init',
    );
  }
  const { remote, newUrl } = targetNamed(repository, git, target);
  if (newUrl !== undefined) refuseCredentials(newUrl);
  return { target, isSharing: remote.consent !== undefined };
}
