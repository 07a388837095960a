import { BackstoryError } from '../base/errors.js';
import { defaultRemoteName, gitRemoteNames, isPartialClone } from '../config/remotes.js';
import type { Repository } from '../git/repository.js';
import { NAMESPACE } from '../store/layout.js';
import { copyNamespace, FETCHED_BY_GIT } from '../store/ref-set.js';

/** A glob, because a refspec that names one ref fails `git pull` while that ref is absent. */
function refspecFor(remote: string): string {
  return `+${NAMESPACE}/*:${copyNamespace(remote)}${FETCHED_BY_GIT}/*`;
}

/** Makes plain `git fetch` bring the default remote's sessions. Returns that remote's name. */
export async function fetchWithGit(repository: Repository, dryRun: boolean): Promise<string> {
  const config = await repository.config();
  const remote = defaultRemoteName(config);
  if (!remote) {
    throw new BackstoryError('--fetch-with-git needs a default remote.', 'Add one named origin.');
  }
  if (isPartialClone(config)) {
    throw new BackstoryError(
      "--fetch-with-git cannot work in a partial clone, where git leaves out the sessions' files.",
      "Leave the flag out: a session's start fetches, and so does backstory sync.",
    );
  }
  const setting = `remote.${remote}.fetch`;
  if (!dryRun && !config.get(setting)?.includes(refspecFor(remote))) {
    await repository.editConfig('--add', setting, refspecFor(remote));
  }
  return remote;
}

/** Returns the remotes that had the refspec. */
export async function stopFetchingWithGit(repository: Repository, dryRun: boolean) {
  const config = await repository.config();
  const remotes = gitRemoteNames(config).filter((remote) =>
    config.get(`remote.${remote}.fetch`)?.includes(refspecFor(remote)),
  );
  for (const remote of dryRun ? [] : remotes) {
    const entry = [`remote.${remote}.fetch`, refspecFor(remote)];
    await repository.editConfig('--fixed-value', '--unset-all', ...entry);
  }
  return remotes;
}
