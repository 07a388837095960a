import { mkdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '../base/errors.js';
import { readIfPresent, unlessMissing } from '../base/private-files.js';
import { isRunning } from '../base/processes.js';
import { removeCrashReports } from '../git/fast-import.js';
import type { Repository } from '../git/repository.js';

const HEARTBEAT_MS = 500;
const SILENT_FOR_MS = 4000;
const LONGEST_PAUSE_MS = 1000;
const WAIT_AT_MOST_MS = 60_000;

/**
 * Makes writers take turns. Safety does not rest on it, since every ref moves by compare-and-swap:
 * it only spares concurrent writers from redoing their work. So a doubtful lock is simply taken.
 */
export async function withWriteLock<Result>(
  repository: Repository,
  work: () => Promise<Result>,
  name: 'write' | 'sync' = 'write',
): Promise<Result> {
  const path = repository.privatePath(`${name}.lock`);
  const owner = `${process.pid} ${hostname()}`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });

  const deadline = performance.now() + WAIT_AT_MOST_MS;
  for (let round = 1; !tryToCreate(path, owner); round++) {
    if (isAbandoned(path) || performance.now() > deadline) rmSync(path, { force: true });
    // Many that ask often would take the processor from the one that they wait for.
    else await sleep(10 + Math.random() * Math.min(LONGEST_PAUSE_MS, 40 * round));
  }

  const touch = () => unlessMissing(() => utimesSync(path, new Date(), new Date()));
  const heartbeat = setInterval(touch, HEARTBEAT_MS).unref();
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    removeCrashReports(repository);
    if (readIfPresent(path) === owner) rmSync(path, { force: true });
  }
}

function tryToCreate(path: string, owner: string): boolean {
  try {
    writeFileSync(path, owner, { flag: 'wx' });
    return true;
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return false;
    throw error;
  }
}

function isAbandoned(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return false;
  if (Math.abs(Date.now() - stats.mtimeMs) > SILENT_FOR_MS) return true;
  const [pid, host] = readIfPresent(path)?.split(' ') ?? [];
  return host === hostname() && !isRunning(Number(pid));
}
