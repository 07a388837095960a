import { setTimeout as sleep } from 'node:timers/promises';
import { BackstoryError, GitError } from '../base/errors.js';
import { DURABLE_WRITES } from './fast-import.js';
import { tryLockingGit } from './locks.js';
import { collectionStamp, isConnected, outwaitPruning } from './pruning.js';
import type { Repository } from './repository.js';
import { git, splitOutput } from './run.js';

/** Undefined stands for "does not exist", on either side. */
export interface RefUpdate {
  ref: string;
  from: string | undefined;
  to: string | undefined;
}

/** Another writer got there first. The work must be done again from the new state. */
export class RefRace extends GitError {}

/** What git takes to rewrite the packed refs, as it does to pack or delete one. */
export const PACKED_REFS_LOCKS = ['packed-refs.new', 'packed-refs.lock'];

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
  const changes = updates.filter(({ from, to }) => from !== to);
  if (changes.length === 0) return;
  const checked = await checkNotPruned(repository, changes, repository.collectionsAtOpen);
  await transact(repository, changes);
  try {
    await checkNotPruned(repository, changes, checked);
  } catch (error) {
    const undoing = changes.map(({ ref, from, to }) => ({ ref, from: to, to: from }));
    if (error instanceof RefRace) await transact(repository, undoing);
    throw error;
  }
}

/** Throws `RefRace` if a gc since `stamp` took any of the new objects. Returns the stamp now. */
async function checkNotPruned(repository: Repository, changes: RefUpdate[], stamp: string) {
  await outwaitPruning(repository);
  const now = collectionStamp(repository.commonDir);
  const moves = changes.filter(({ to }) => to !== undefined);
  if (now === stamp || moves.length === 0) return now;
  const tips = moves.flatMap(({ to }) => to ?? []);
  const known = moves.flatMap(({ from }) => from ?? []);
  if (await isConnected(repository, tips, known)) return now;
  throw new RefRace('update-ref', 'objects were pruned before a ref led to them');
}

async function transact(repository: Repository, changes: readonly RefUpdate[]): Promise<void> {
  const locks = [...changes.map(({ ref }) => `${ref}.lock`), 'reftable/tables.list.lock'];
  if (changes.some(({ to }) => to === undefined)) locks.push(...PACKED_REFS_LOCKS);
  // Between `start` and `commit`, input that is cut short by a kill changes nothing.
  const result = await tryLockingGit(repository, ['update-ref', '--no-deref', '--stdin'], locks, {
    config: [...DURABLE_WRITES, 'core.logAllRefUpdates=false'],
    input: `start\n${changes.map(updateCommand).join('')}commit\n`,
  });
  if (result.status === 0) return;
  const Failure = LOST_RACE.test(result.stderr) ? RefRace : GitError;
  throw new Failure('update-ref', result.stderr);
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

function updateCommand({ ref, from, to }: RefUpdate): string {
  if (to === undefined) return `delete ${ref} ${from ?? ''}\n`;
  return from === undefined ? `create ${ref} ${to}\n` : `update ${ref} ${to} ${from}\n`;
}
