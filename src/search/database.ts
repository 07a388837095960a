/** Opens the search cache, which is derived: whatever is wrong with it, it is built again. */
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type Database from 'libsql';
import { BackstoryError, messageOf } from '../base/errors.js';
import { listIfPresent } from '../base/private-files.js';
import { loadSqlite } from '../base/sqlite.js';
import { BUILD } from '../config/build.js';
import { SearchIndex } from './search-index.js';

const FILE = `index-${BUILD}.db`;
const COMMIT_WAIT_MS = 10_000;

/** Runs `work` in one transaction, with the cache to itself. It may be run more than once. */
export async function withSearchIndex<Result>(
  folder: string,
  work: (index: SearchIndex) => Promise<Result>,
): Promise<Result> {
  const path = join(folder, FILE);
  for (const isSuspect of [false, true]) {
    try {
      if (isSuspect) for (const each of [path, `${path}-journal`]) rmSync(each, { force: true });
      removeOtherBuilds(folder);
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      return await inTransaction(path, work);
    } catch (error) {
      if (error instanceof BackstoryError) throw error;
    }
  }
  // The repository is read-only, or its disk is full.
  return inTransaction(':memory:', work);
}

function removeOtherBuilds(folder: string): void {
  for (const name of listIfPresent(folder)) {
    const isOther = name.startsWith('index-') && !name.startsWith(FILE);
    if (isOther) rmSync(join(folder, name), { force: true });
  }
}

async function inTransaction<Result>(path: string, work: (index: SearchIndex) => Promise<Result>) {
  const database = new (loadSqlite())(path);
  try {
    // SQLite's own waiting would block the search that holds the lock, if that is in this process.
    while (!tryToBegin(database)) await sleep(10 + Math.random() * 40);
    database.exec(`PRAGMA busy_timeout = ${COMMIT_WAIT_MS}; PRAGMA secure_delete = ON`);
    const result = await work(new SearchIndex(database));
    database.exec('COMMIT');
    return result;
  } finally {
    // Closing alone would keep the lock until the statements are garbage-collected.
    if (database.inTransaction) database.exec('ROLLBACK');
    database.close();
  }
}

function tryToBegin(database: Database.Database): boolean {
  try {
    database.exec('BEGIN IMMEDIATE');
    return true;
  } catch (error) {
    if (messageOf(error).includes('database is locked')) return false;
    throw error;
  }
}
