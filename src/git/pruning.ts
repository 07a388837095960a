/**
 * `git gc --prune=now` deletes what no ref led to when it looked, however new. An object that we
 * wrote before it looked, and put under a ref afterwards, would be missing from the repository.
 */
import { statSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { BackstoryError } from '../base/errors.js';
import { readIfPresent, unlessMissing } from '../base/private-files.js';
import { commandLineOf } from '../base/processes.js';
import type { CatFile } from './cat-file.js';
import type { GitDirectories } from './directories.js';
import { tryGit } from './run.js';

interface Prunable extends GitDirectories {
  objects: Pick<CatFile, 'resolve'>;
  config(): Promise<ReadonlyMap<string, readonly string[]>>;
}

const WAIT_AT_MOST_MS = 60_000;
const POLL_MS = 100;
const AT_ONCE = /^(now|all)$/;

/** A value that changes whenever a `git gc` starts or ends. */
export function collectionStamp(commonDir: string): string {
  return ['gc.pid', 'objects/info']
    .map((name) => unlessMissing(() => statSync(join(commonDir, name)).mtimeMs))
    .join();
}

/** Waits for a gc that spares no new object. An ordinary one, which may take long, does no harm. */
export async function outwaitPruning(repository: Prunable): Promise<void> {
  const deadline = performance.now() + WAIT_AT_MOST_MS;
  while (await isPruning(repository)) {
    if (performance.now() > deadline) {
      throw new BackstoryError(
        'git gc --prune=now is running, and would delete what is written meanwhile.',
        'Nothing was lost. Run the command again when it has finished.',
      );
    }
    await sleep(POLL_MS);
  }
}

/** Whether every object is present that `tips` lead to and `known` do not. */
export async function isConnected(
  repository: Prunable,
  tips: readonly string[],
  known: readonly string[],
): Promise<boolean> {
  const args = ['rev-list', '--objects', '--quiet', '--missing=print', '--stdin'];
  // What a ref has moved away from may rightly be gone.
  const present = await Promise.all(known.map((oid) => repository.objects.resolve(oid)));
  const excluded = present.flatMap((oid) => (oid ? `^${oid}` : []));
  const input = [...tips, ...excluded].map((line) => `${line}\n`);
  const { status, stdout } = await tryGit(repository.directory, args, {
    input: input.join(''),
    env: { GIT_NO_LAZY_FETCH: '1' },
  });
  return status === 0 && stdout === '';
}

async function isPruning(repository: Prunable): Promise<boolean> {
  const [pid, host] = readIfPresent(join(repository.commonDir, 'gc.pid'))?.trim().split(' ') ?? [];
  if (host !== hostname()) return false;
  const commandLine = commandLineOf(Number(pid));
  if (!/\bgc\b/.test(commandLine)) return false;
  const given = /(?:--prune|gc\.pruneExpire)=(\S+)/i.exec(commandLine)?.[1];
  return AT_ONCE.test(given ?? (await repository.config()).get('gc.pruneexpire')?.at(-1) ?? '');
}
