/**
 * The first release took the place of `pre-push`, and renamed the hook that was there. That kept
 * Git LFS from installing its own, and silenced any hook that goes by its name.
 */
import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { shortHash } from '../../base/hash.js';
import { isLink } from '../../base/user-files.js';
import { holdsLfsObjects, installLfsHooks } from '../../git/lfs.js';
import type { GitConfig, Repository } from '../../git/repository.js';
import { withWriteLock } from '../../store/write-lock.js';
import { defaultFolder, scriptAt } from './folders.js';

export const LFS_SETTING = 'backstory.lfsMayBeMissing';

const MARK = '# Installed by "backstory share", and removed by "backstory share --off".';
const SCRIPT_HASH = 'bed87b5247430bb0';
const RENAMED = 'pre-push.before-backstory';
/** pre-commit and lefthook move the hook that they find. */
const PLACES = ['pre-push', 'pre-push.legacy', 'pre-push.old'];
const RUNS_LFS = /\bgit[ -]lfs pre-push\b/;

export function hasFirstHook(repository: Repository): boolean {
  return placesOf(repository).some(isFirstHook);
}

export function keepsLfsOut(repository: Repository, git: GitConfig): boolean {
  const folder = defaultFolder(repository);
  const scripts = [RENAMED, 'pre-push'].map((name) => scriptAt(join(folder, name)) ?? '');
  return holdsLfsObjects(repository, git) && !scripts.some((script) => RUNS_LFS.test(script));
}

/** Gives the earlier hook its place back. */
export function removeFirstHook(repository: Repository, git: GitConfig): Promise<void> {
  // A second process would otherwise take the hook that the first has put back for ours.
  return withWriteLock(repository, async () => {
    const places = placesOf(repository).filter(isFirstHook);
    if (places.length === 0) return;
    const folder = defaultFolder(repository);
    const [renamed, prePush] = [join(folder, RENAMED), join(folder, 'pre-push')];
    const missedLfs = keepsLfsOut(repository, git);
    if (missedLfs) await repository.setConfig(LFS_SETTING, 'true');

    for (const path of places) {
      if (isPresent(renamed)) renameSync(renamed, path);
      else rmSync(path, { force: true });
    }
    if (missedLfs && !isPresent(prePush)) await installLfsHooks(repository, folder);
  });
}

/** What cannot be mended without losing someone's work, as a problem and its fix. */
export function leftOfFirstHook(repository: Repository): [string, string] | undefined {
  const folder = defaultFolder(repository);
  const renamed = join(folder, RENAMED);
  const edited = placesOf(repository).find((path) => scriptAt(path)?.includes(MARK));
  if (edited) {
    const putBack = isPresent(renamed) ? `, and give ${RENAMED} its name back` : '';
    return [
      `${edited} is an old hook of Backstory's that was edited. It keeps Git LFS from installing its own.`,
      `Take Backstory's lines out of it${putBack}. Then run: backstory share <remote>`,
    ];
  }
  if (!isPresent(renamed)) return undefined;
  return [
    `${renamed} was your pre-push hook until Backstory renamed it, and nothing runs it now.`,
    'Move what you still need of it into pre-push, and delete it.',
  ];
}

function placesOf(repository: Repository): string[] {
  return PLACES.map((name) => join(defaultFolder(repository), name));
}

/** One that was edited holds the user's own lines. */
function isFirstHook(path: string): boolean {
  return shortHash(scriptAt(path) ?? '', SCRIPT_HASH.length) === SCRIPT_HASH;
}

function isPresent(path: string): boolean {
  return existsSync(path) || isLink(path);
}
