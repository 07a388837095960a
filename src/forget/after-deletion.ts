/** Removes deleted sessions from the local files, each as the register says. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pruneAnswers } from '../assist/answers.js';
import { listIfPresent, removeUnfinishedFiles } from '../base/private-files.js';
import { listSpool } from '../capture/spool.js';
import { backstoryHome } from '../config/environment.js';
import { listRefs, retryOnRace, updateRefs } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import { pruneWeekly } from '../insight/weekly/saved.js';
import { pruneExports } from '../reading/export-logs.js';
import { pruneStaged, stagingFolders } from '../sandbox/staged-copies.js';
import { hasPurge, type Deletions } from '../store/deletions.js';
import {
  CLONE_FILES,
  HOME_FILES,
  namesWith,
  type LocalFile,
  type Pruned,
} from '../store/local-files.js';
import { dropBuriedOriginals } from '../store/originals.js';
import { PURGED } from '../store/tombstones.js';

type Pruner = (path: string, deletions: Deletions, repository: Repository) => Promise<void> | void;

const IN_CLONE: Record<Pruned<typeof CLONE_FILES>, Pruner> = {
  'spool/': async (_, deletions, { commonDir }) => {
    for (const { slug, path } of deletions.isTrusted ? listSpool(commonDir) : []) {
      if ((await deletions.of(slug)) === PURGED) rmSync(path, { force: true });
    }
  },
  // A cleaned session may go on, and still needs its rules.
  'session-rules/': bySlug((through) => through === PURGED),
  'cache/sessions/': bySlug(() => true),
  'answers/': (_, deletions, repository) => pruneAnswers(repository, deletions),
  'weekly/': pruneWeekly,
  'export-folders.json': (_, deletions, repository) => pruneExports(repository, deletions),
  'staging-folders.json': async (_, deletions, repository) => {
    for (const folder of await stagingFolders(repository)) await pruneStaged(folder, deletions);
  },
};

const IN_HOME: Record<Pruned<typeof HOME_FILES>, Pruner> = {
  'pulled/': pruneStaged,
  'weekly/': pruneWeekly,
};

/** What plain `git fetch` keeps of a remote that holds the store as branches. */
const FETCHED_BRANCHES = ['sessions/*/*', 'archive/*', 'meta/index', 'meta/memory'].map(
  (name) => `refs/remotes/*/backstory/${name}`,
);

export async function tidyAfterDeletion(repository: Repository, deletions: Deletions) {
  const isOwnPurge = hasPurge(deletions) && deletions.isTrusted;
  const places: [string, Record<string, LocalFile>, Record<string, Pruner>][] = [
    [repository.privatePath(), CLONE_FILES, IN_CLONE],
    [backstoryHome(), HOME_FILES, IN_HOME],
  ];
  for (const [folder, files] of places) {
    const names = namesWith(files, 'dropped');
    if (isOwnPurge) names.push(...namesWith(files, 'dropped by a purge'));
    for (const name of names) rmSync(join(folder, name), { recursive: true, force: true });
  }
  if (deletions.isTrusted) await dropBuriedOriginals(repository, deletions);
  if (isOwnPurge) removeUnfinishedFiles(repository.privatePath('cache'));
  if (hasPurge(deletions)) await dropFetchedBranches(repository);

  // One folder that cannot be written must not shield the others.
  const failures: unknown[] = [];
  for (const [folder, , pruners] of places) {
    for (const [name, prune] of Object.entries(pruners)) {
      try {
        await prune(join(folder, name), deletions, repository);
      } catch (error) {
        failures.push(error);
      }
    }
  }
  if (failures.length > 0) throw failures[0];
}

/** For a folder that has a file for each session. */
function bySlug(goes: (through: string) => boolean): Pruner {
  return async (folder, deletions) => {
    for (const slug of listIfPresent(folder)) {
      const through = await deletions.of(slug);
      if (through !== undefined && goes(through)) rmSync(join(folder, slug), { force: true });
    }
  };
}

function dropFetchedBranches(repository: Repository): Promise<void> {
  return retryOnRace(async () => {
    const fetched = await listRefs(repository, ...FETCHED_BRANCHES);
    await updateRefs(
      repository,
      [...fetched].map(([ref, from]) => ({ ref, from, to: undefined })),
    );
  });
}
