/**
 * Makes `git push` carry the sessions, and leaves `pre-push` to others. A git that runs hooks from
 * its config gets one there. An older one gets a `reference-transaction` hook, which costs a shell
 * each time a ref moves, and so is there only while such a git is in use.
 */
import { chmodSync, existsSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { replaceFile, unlessMissing } from '../../base/private-files.js';
import { isLink } from '../../base/user-files.js';
import { isOn } from '../../config/remotes.js';
import type { GitConfig, Repository } from '../../git/repository.js';
import { gitProgram, gitVersion, isOlder } from '../../git/version.js';
import { instructionsFor, prePushRunningUs, type Instructions } from './by-hand.js';
import { hasFirstHook, keepsLfsOut, removeFirstHook } from './first-release.js';
import {
  defaultFolder,
  hooksFolder,
  hooksPathOf,
  isExecutable,
  mayWriteIn,
  scriptAt,
  TRANSACTION_HOOK,
} from './folders.js';
import { CONFIGURED_COMMAND, MARK, TRANSACTION_SCRIPT } from './scripts.js';

export type HookSetup =
  /** No hook is `chained` any more. The type keeps the value for programs that name it. */
  | { action: 'installed' | 'chained' | 'unchanged'; path: string }
  /** Something else owns the hooks. `lines` go in `place`. */
  | ({ action: 'manual' } & Instructions);

const SECTION = 'hook.backstory';
const CONFIGURED = { event: 'pre-push', command: CONFIGURED_COMMAND };
/** The git without configured hooks that was last used here, as `<time of its file> <path>`. */
const OLD_GIT_SETTING = 'backstory.oldGit';
const CONFIGURED_HOOKS_SINCE = '2.54';

export async function installPushHook(repository: Repository, git: GitConfig): Promise<HookSetup> {
  const hadFirstHook = hasFirstHook(repository);
  const stale = Object.entries(CONFIGURED).filter(
    ([key, value]) => git.get(`${SECTION}.${key}`)?.at(-1) !== value,
  );
  // The command first, since git stops at an event that has none.
  for (const [key, value] of stale.toReversed())
    await repository.setConfig(`${SECTION}.${key}`, value);
  if (hadFirstHook) await removeFirstHook(repository, git);

  const isOld = isOlder(await gitVersion(repository.directory), CONFIGURED_HOOKS_SINCE);
  const servesOldGit = await noteOldGit(repository, git, isOld);
  const byHand = prePushRunningUs(repository, git);
  const config = join(repository.commonDir, 'config');
  const inConfig = { action: stale.length > 0 ? 'installed' : 'unchanged', path: config } as const;
  if (!servesOldGit || byHand || isSwitchedOff(git)) {
    for (const path of await transactionHooks(repository, git)) rmSync(path, { force: true });
    return isOld && byHand ? { action: 'unchanged', path: byHand } : inConfig;
  }
  const inFolder = await writeTransactionHooks(repository, git);
  return isOld ? inFolder : inConfig;
}

/**
 * Follows what has changed since `share`, such as git's version or a new hook manager, and replaces
 * the first release's hook. Undefined if there is no hook of ours to keep up.
 */
export async function keepPushHook(repository: Repository): Promise<HookSetup | undefined> {
  const git = await repository.config();
  const isInstalled = git.has(`${SECTION}.command`) || hasFirstHook(repository);
  return isInstalled ? installPushHook(repository, git) : undefined;
}

/** For work that must go on regardless. `doctor` tells what stood in the way. */
export async function keepPushHookIfPossible(repository: Repository): Promise<void> {
  await keepPushHook(repository).catch(() => undefined);
}

/** For a push that came through the first release's hook. Returns whether it left LFS out. */
export async function replaceFirstHook(repository: Repository): Promise<boolean> {
  if (!hasFirstHook(repository)) return false;
  const missedLfs = keepsLfsOut(repository, await repository.config());
  await keepPushHookIfPossible(repository);
  return missedLfs;
}

/** Returns the files that held it. */
export async function removePushHook(repository: Repository, dryRun = false) {
  const git = await repository.config();
  const removed = await transactionHooks(repository, git);
  const updated = git.has(`${SECTION}.command`) ? [join(repository.commonDir, 'config')] : [];
  if (hasFirstHook(repository)) updated.push(join(defaultFolder(repository), 'pre-push'));
  if (dryRun) return { removed, updated };

  if (hasFirstHook(repository)) await removeFirstHook(repository, git);
  for (const path of removed) rmSync(path, { force: true });
  for (const key of [
    ...Object.keys(CONFIGURED).map((key) => `${SECTION}.${key}`),
    OLD_GIT_SETTING,
  ]) {
    if (git.has(key.toLowerCase())) await repository.setConfig(key);
  }
  return { removed, updated };
}

/** Git's own switch for a configured hook. */
export function isSwitchedOff(git: GitConfig): boolean {
  return isOn(git.get(`${SECTION}.enabled`)) === false;
}

/** Whether an old git is in use here: this one, or one that was and has not been replaced since. */
async function noteOldGit(repository: Repository, git: GitConfig, isOld: boolean) {
  const identify = (path: string) => `${unlessMissing(() => statSync(path).mtimeMs) ?? 0} ${path}`;
  const noted = git.get(OLD_GIT_SETTING.toLowerCase())?.at(-1);
  if (noted !== undefined && noted === identify(noted.slice(noted.indexOf(' ') + 1))) return true;
  if (isOld) {
    await repository.setConfig(OLD_GIT_SETTING, identify(await gitProgram(repository.directory)));
  } else if (noted !== undefined) {
    await repository.setConfig(OLD_GIT_SETTING);
  }
  return isOld;
}

/** In each checkout, since a relative `core.hooksPath` starts there. Tells of the current one. */
async function writeTransactionHooks(repository: Repository, git: GitConfig): Promise<HookSetup> {
  const manual = (owner?: string): HookSetup => ({
    action: 'manual',
    ...instructionsFor(repository, git, owner),
  });
  // A shell is slow to start there, and cannot see the git that started it.
  if (process.platform === 'win32') return manual('Windows');

  const { folders, checkouts } = await foldersInUse(repository, git);
  const setups: HookSetup[] = [];
  for (const folder of folders) {
    const path = join(folder, TRANSACTION_HOOK);
    const script = scriptAt(path);
    if (script === TRANSACTION_SCRIPT && isExecutable(path)) {
      setups.push({ action: 'unchanged', path });
    } else if (!(await mayWriteIn(repository, folder, checkouts))) {
      setups.push(manual());
    } else if (isLink(path) || (existsSync(path) && !script?.includes(MARK))) {
      setups.push(manual('an existing hook'));
    } else {
      mkdirSync(folder, { recursive: true });
      replaceFile(path, TRANSACTION_SCRIPT, 0o755);
      chmodSync(path, 0o755);
      setups.push({ action: 'installed', path });
    }
  }
  return setups[0] ?? manual();
}

async function transactionHooks(repository: Repository, git: GitConfig): Promise<string[]> {
  const { folders } = await foldersInUse(repository, git);
  return [...new Set([defaultFolder(repository), ...folders])]
    .map((folder) => join(folder, TRANSACTION_HOOK))
    .filter((path) => scriptAt(path)?.includes(MARK));
}

/** The current checkout's comes first. */
async function foldersInUse(repository: Repository, git: GitConfig) {
  const isPlain = hooksPathOf(git) === undefined && !isLink(defaultFolder(repository));
  const checkouts = isPlain ? [] : await repository.workTrees();
  const folders = [repository.directory, ...checkouts].map((checkout) =>
    hooksFolder(repository, git, checkout),
  );
  return { folders: [...new Set(folders)], checkouts };
}
