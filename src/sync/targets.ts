import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { UsageError } from '../base/errors.js';
import { shortHash } from '../base/hash.js';
import {
  endpointOf,
  gitRemoteNames,
  remoteNamed,
  syncedRemotes,
  type Remote,
} from '../config/remotes.js';
import type { GitConfig, Repository } from '../git/repository.js';
import { withoutCredentials } from '../git/transport.js';

export interface Target {
  remote: Remote;
  /** A URL that neither git nor Backstory has in its config yet. */
  newUrl?: string;
}

/** `https://host/path`, or `host:path` as for ssh. */
export const URL_LIKE = /^[^-\s/][^\s/]*:/;
const HOLDS_CREDENTIAL = /^[\w+.-]+:\/\/[^/]*:[^/]*@|^https?:\/\/[^/]{20,}@/i;

/** The remote that the user means by a name, a URL or a path. */
export function targetNamed(repository: Repository, git: GitConfig, given: string): Target {
  const names = [...gitRemoteNames(git), ...syncedRemotes(git).map(({ name }) => name)];
  if (names.includes(given)) return { remote: remoteNamed(git, given) };

  const path = resolve(repository.cwd, given);
  if (!URL_LIKE.test(given) && !existsSync(path)) {
    const known = names.length > 0 ? `Choose from: ${[...new Set(names)].join(', ')}.` : '';
    throw new UsageError(
      `There is no remote named "${withoutCredentials(given)}".`,
      `${known} A URL or the path of a repository will do too.`.trim(),
    );
  }
  const url = URL_LIKE.test(given) ? given : path;
  const isOnlyAt = (name: string) =>
    endpointOf(git, name, 'fetch')?.url === url && endpointOf(git, name, 'push')?.url === url;
  const known = names.find(isOnlyAt);
  if (known) return { remote: remoteNamed(git, known) };

  const shown = withoutCredentials(url);
  const name = `${
    basename(shown, '.git')
      .replace(/[^\w-]/g, '')
      .slice(0, 40) || 'remote'
  }-${shortHash(shown, 6)}`;
  return { remote: { ...remoteNamed(git, name), endpoint: { url } }, newUrl: url };
}

/** A URL as it is, or a path made absolute. */
export function storableUrl(given: string, cwd: string): string {
  refuseCredentials(given);
  if (URL_LIKE.test(given)) return given;
  const path = resolve(cwd, given);
  if (existsSync(path)) return path;
  throw new UsageError(`"${given}" is neither a URL nor the path of a repository.`);
}

export function refuseCredentials(url: string): void {
  if (!HOLDS_CREDENTIAL.test(url)) return;
  throw new UsageError(
    'That URL holds a password or token, which would be stored.',
    "Leave it out, and let git's credential helper supply it.",
  );
}
