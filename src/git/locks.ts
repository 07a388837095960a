/**
 * A git that is killed leaves its lock files behind, and some of them stop the user's own commands.
 * They name no owner, so each git of ours that takes any has a note, by which they are cleared.
 */
import { rmSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  listIfPresent,
  readIfPresent,
  unlessMissing,
  writePrivateFile,
} from '../base/private-files.js';
import { isRunning } from '../base/processes.js';
import type { GitDirectories } from './directories.js';
import { tryGit, type GitOptions, type GitResult } from './run.js';

interface Note {
  path: string;
  pid: number;
  host: string;
  writtenAt: number;
}

const NOTES = 'git-locks';
const NOTE_NAME = /^(\d+)@(.*)\.txt$/;
/** Git holds a lock for milliseconds. Waiting, unlike a file's age, needs no clock to be right. */
const WATCH_MS = 3000;
const POLL_MS = 50;
/** A lock that was taken further than this from a note's time is someone else's. */
const TAKEN_WITHIN_MS = 10_000;
/** By then a process with the same id is another one. */
const RUNS_AT_MOST_MS = 60_000;
const NEVER_FOREIGN = /^refs\/backstory(-remotes)?\//;
const SHARED_LOCKS =
  /^(config\.lock|packed-refs\.(lock|new)|reftable\/tables\.list\.lock|refs\/.*\.lock)$/;

/** Runs a git command that may take these locks, which are named from the git directory. */
export async function tryLockingGit(
  repository: GitDirectories,
  args: readonly string[],
  locks: readonly string[],
  options: GitOptions = {},
): Promise<GitResult> {
  let note: string | undefined;
  const onStart = (pid: number) => {
    const path = repository.privatePath(NOTES, `${pid}@${encodeURIComponent(hostname())}.txt`);
    try {
      writePrivateFile(path, locks.join('\n'));
      note = path;
    } catch {
      // Where nothing can be written, git will say so.
    }
  };
  // Apart from us, it ends cleanly even when our whole process group is killed.
  const result = await tryGit(repository.directory, args, { ...options, onStart, isApart: true });
  if (note && result.status !== null) rmSync(note, { force: true });
  if (result.status !== 0) {
    const ours = locks.filter((lock) => NEVER_FOREIGN.test(lock));
    await clearAbandonedLocks(repository, ours);
  }
  return result;
}

/** Removes the locks that a dead git of ours took, and `suspects`, if nobody is using them. */
export async function clearAbandonedLocks(repository: GitDirectories, suspects: string[] = []) {
  try {
    const notes = listNotes(repository);
    const dead = notes.filter((note) => !isAlive(note));
    const locks = [...suspects, ...dead.flatMap((note) => takenBy(repository, note))];
    const stuck = await unchanging(locks.map((lock) => join(repository.commonDir, lock)));
    // A git that is only slow must keep its lock, or two would write the same ref.
    const held = stuck.size === 0 ? [] : notes.filter(isAlive);
    const inUse = new Set(held.flatMap((note) => takenBy(repository, note)));
    const abandoned = locks.filter((lock) => !inUse.has(lock));
    for (const path of abandoned.map((lock) => join(repository.commonDir, lock))) {
      if (stuck.has(path) && stuck.get(path) === identityOf(path)) rmSync(path, { force: true });
    }
    if (abandoned.length < locks.length) return;
    for (const { path } of dead) rmSync(path, { force: true });
  } catch {
    // The repository is read-only, and can be read all the same.
  }
}

function listNotes(repository: GitDirectories): Note[] {
  return listIfPresent(repository.privatePath(NOTES)).flatMap((name) => {
    const path = repository.privatePath(NOTES, name);
    const [, pid, host = ''] = NOTE_NAME.exec(name) ?? [];
    const writtenAt = modifiedAt(path);
    return pid && writtenAt !== undefined ? { path, pid: Number(pid), host, writtenAt } : [];
  });
}

function isAlive({ pid, host, writtenAt }: Note): boolean {
  if (Math.abs(Date.now() - writtenAt) > RUNS_AT_MOST_MS) return false;
  return host !== encodeURIComponent(hostname()) || isRunning(pid);
}

function takenBy({ commonDir }: GitDirectories, { path, writtenAt }: Note): string[] {
  const named = readIfPresent(path)?.split('\n') ?? [];
  return named.filter((lock) => {
    if (!SHARED_LOCKS.test(lock) || lock.includes('..')) return false;
    const takenAt = modifiedAt(join(commonDir, lock));
    if (takenAt === undefined) return false;
    return NEVER_FOREIGN.test(lock) || Math.abs(takenAt - writtenAt) < TAKEN_WITHIN_MS;
  });
}

/** Those of the files that stay as they are for a while, each with its identity. */
async function unchanging(paths: readonly string[]): Promise<Map<string, string | undefined>> {
  let watched = paths.map((path) => [path, identityOf(path)] as const).filter(([, is]) => is);
  const deadline = performance.now() + WATCH_MS;
  while (watched.length > 0 && performance.now() < deadline) {
    await sleep(POLL_MS);
    watched = watched.filter(([path, identity]) => identityOf(path) === identity);
  }
  return new Map(watched);
}

function identityOf(path: string): string | undefined {
  const stats = unlessMissing(() => statSync(path));
  return stats && `${stats.ino} ${stats.ctimeMs}`;
}

function modifiedAt(path: string): number | undefined {
  return unlessMissing(() => statSync(path).mtimeMs);
}
