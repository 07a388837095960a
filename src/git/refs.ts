import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { BackstoryError, GitError } from './errors.js';
import { DURABLE_WRITES } from './fast-import.js';
import type { Repository } from './repository.js';
import { git, splitOutput, tryGit } from './run.js';

/** Undefined stands for "does not exist", on either side. */
export interface RefUpdate {
  ref: string;
  from: string | undefined;
  to: string | undefined;
}

/** Another writer got there first. The work must be done again from the new state. */
export class RefRace extends GitError {}

/** Git holds a ref's lock for milliseconds, so one this old was left by a killed process. */
const STALE_LOCK_MS = 3000;
const RETRY_FOR_MS = 30_000;
const LOST_RACE =
  /but expected|already exists|File exists|unable to resolve|nonexistent object|cannot lock references/;

/** Object ids by full ref name, in name order. */
export async function listRefs(
  repository: Repository,
  ...patterns: string[]
): Promise<Map<string, string>> {
  const format = '--format=%(refname) %(objectname)';
  const listing = await git(repository.directory, ['for-each-ref', format, ...patterns]);
  return new Map(splitOutput(listing).map((line) => line.split(' ') as [string, string]));
}

/** Moves all of the refs or none, and only from the values given. */
export async function updateRefs(
  repository: Repository,
  updates: readonly RefUpdate[],
): Promise<void> {
  const commands = updates.filter(({ from, to }) => from !== to).map(updateCommand);
  if (commands.length === 0) return;
  // Between `start` and `commit`, input that is cut short by a kill changes nothing.
  const result = await tryGit(repository.directory, ['update-ref', '--no-deref', '--stdin'], {
    config: [...DURABLE_WRITES, 'core.logAllRefUpdates=false'],
    input: `start\n${commands.join('')}commit\n`,
  });
  if (result.status === 0) return;
  if (!LOST_RACE.test(result.stderr)) throw new GitError('update-ref', result.stderr);
  for (const { ref } of updates) removeStaleLock(repository, ref);
  throw new RefRace('update-ref', result.stderr);
}

/** Runs `attempt` again, after a random pause, for as long as it loses races. */
export async function retryOnRace<Result>(attempt: () => Promise<Result>): Promise<Result> {
  const deadline = performance.now() + RETRY_FOR_MS;
  for (let round = 1; ; round++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof RefRace)) throw error;
      if (performance.now() > deadline) {
        throw new BackstoryError(error.message, 'Nothing was lost. Run the command again.');
      }
      await sleep(Math.random() * Math.min(500, 20 * 2 ** round));
    }
  }
}

export function removeStaleLock(repository: Repository, ref: string): void {
  const lock = join(repository.commonDir, `${ref}.lock`);
  const stats = statSync(lock, { throwIfNoEntry: false });
  if (stats && Math.abs(Date.now() - stats.mtimeMs) > STALE_LOCK_MS) rmSync(lock, { force: true });
}

function updateCommand({ ref, from, to }: RefUpdate): string {
  if (to === undefined) return `delete ${ref} ${from ?? ''}\n`;
  return from === undefined ? `create ${ref} ${to}\n` : `update ${ref} ${to} ${from}\n`;
}
