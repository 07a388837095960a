import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod/mini';
import { distinct } from '../../base/groups.js';
import { parseJson } from '../../base/json.js';
import { isRunning } from '../../base/processes.js';
import { timeoutMs } from '../../config/remotes.js';
import { uploadLfsObjects } from '../../git/lfs.js';
import type { Repository } from '../../git/repository.js';
import { Transport } from '../../git/transport.js';
import { forgetPush, isPushNoted, notePush } from '../../git/user-push-note.js';

const pushSchema = z.object({
  /** The `git push` that ran the hook, where it could be found. */
  pid: z.optional(z.int()),
  remote: z.optional(z.string()),
  url: z.optional(z.string()),
  /** What the command line names, of which some may be branches or tags. */
  words: z.optional(z.array(z.string())),
  /** The hook that ran had kept Git LFS from this push. */
  missedLfs: z.optional(z.boolean()),
  /** The remote's refs and what each should hold afterwards. Zeros stand for a deletion. */
  updates: z.array(z.tuple([z.string(), z.string()])),
});

export type UserPush = z.infer<typeof pushSchema>;

/** Carries a `UserPush` to the background. A URL may hold a token, so it is no argument. */
export const PUSH_VARIABLE = 'BACKSTORY_AWAITED_PUSH';

const UPDATES_CHECKED = 20;
const ANCESTORS_SEARCHED = 8;
const POLL_MS = 100;
const LONGEST_PUSH_MS = 60 * 60_000;
const UNSEEN_PUSH_MS = 10_000;
/** On Windows no hook can see its git, so the remote is asked again after each of these pauses. */
const LATER_LOOKS_MS = [10_000, 20_000, 40_000, 80_000, 160_000, 320_000];
const GIT_PUSH = /(^|[/\\])git(\.exe)?( .*)? push( |$)|git-push( |$)/;
const DRY_RUN = / (--dr[\w-]*|-[a-z]*n[a-z]*)( |$)/;
/** Git holds back only pre-push hooks, so the one that runs afterwards must hold back itself. */
const WITHOUT_HOOKS = / --no-veri(fy?)?( |$)/;

/** What a hook can tell of the push. Undefined for one that is to carry nothing. */
export function describePush(
  { remote, url }: Pick<UserPush, 'remote' | 'url'>,
  input: string,
): UserPush | undefined {
  const updates = input
    .split('\n')
    .map((line) => line.trim().split(' ').slice(-3))
    .flatMap(([oid, ref, old]): [string, string][] => (oid && ref && old ? [[ref, oid]] : []))
    .slice(0, UPDATES_CHECKED);
  const git = findGitPush();
  const command = git?.command.slice(git.command.search(/[ -]push\b/)) ?? '';
  if (DRY_RUN.test(command) || WITHOUT_HOOKS.test(command)) return undefined;
  const words = command.split(' ').slice(0, UPDATES_CHECKED);
  // With neither the command nor its refs to go by, a dry run would look like any other push.
  if (!git && !(url && updates.length > 0)) return undefined;
  return { pid: git?.pid, remote, url, words, updates };
}

/** False if another hook has seen this push already. Our own hooks have asked that themselves. */
export function claimPush(repository: Repository, { pid }: UserPush): boolean {
  if (pid === undefined || process.env.BACKSTORY_PUSH_NOTED) return true;
  try {
    if (isPushNoted(repository, pid)) return false;
    notePush(repository, pid);
  } catch {
    // A full disk must not fail the user's hook.
  }
  return true;
}

/** Waits for git to exit, and returns the push that the hook described if it has arrived. */
export async function arrivedPush(repository: Repository): Promise<UserPush | undefined> {
  const push = pushSchema.safeParse(parseJson(process.env[PUSH_VARIABLE] ?? '')).data;
  if (!push) return undefined;
  const { pid } = push;
  const deadline = performance.now() + (pid ? LONGEST_PUSH_MS : UNSEEN_PUSH_MS);
  while ((!pid || isRunning(pid)) && performance.now() < deadline) await sleep(POLL_MS);
  if (pid) forgetPush(repository, pid);
  const laterLooks = process.platform === 'win32' && !pid ? LATER_LOOKS_MS : [];
  for (const pause of [0, ...laterLooks]) {
    await sleep(pause);
    if (await hasArrived(repository, push)) return push;
  }
  return undefined;
}

/** The first release's hook lets git go on at once, so LFS can only be made up for afterwards. */
export async function sendMissedLfs(repository: Repository, push: UserPush): Promise<void> {
  const commits = push.updates.map(([, oid]) => oid).filter((oid) => /[^0]/.test(oid));
  if (push.missedLfs && push.remote && commits.length > 0)
    await uploadLfsObjects(repository, push.remote, commits);
}

async function hasArrived(repository: Repository, { url, updates, words = [] }: UserPush) {
  if (!url) return true;
  const patience = { interactive: false, timeoutMs: timeoutMs(await repository.config()) };
  const transport = new Transport(repository, { url }, patience);
  if (updates.length > 0) {
    const refs = await transport.list(...updates.map(([ref]) => ref));
    return updates.some(([ref, oid]) => (refs.get(ref) ?? '0'.repeat(oid.length)) === oid);
  }
  // Git names no ref when all is up to date, and also when it refuses what is no fast-forward.
  const there = new Set((await transport.list('refs/heads/*', 'refs/tags/*')).values());
  return (await tipsNamed(repository, words)).some((oid) => there.has(oid));
}

/** The branches and tags on the command line, or else the current branch. */
async function tipsNamed({ objects }: Repository, words: readonly string[]): Promise<string[]> {
  const sources = words.map((word) => word.replace(/^\+|:.*/g, '').replace(/^refs\/\w+\//, ''));
  const refs = sources.flatMap((name) => [`refs/heads/${name}`, `refs/tags/${name}`]);
  const named = distinct(await Promise.all(refs.map((ref) => objects.resolve(ref))));
  return named.length > 0 ? named : distinct([await objects.resolve('HEAD')]);
}

/** Our own hook names its parent. Under a hook manager, git is some way further up. */
function findGitPush(): { pid: number; command: string } | undefined {
  const [, namedPid, named = ''] = /^(\d+) (.*)/s.exec(process.env.BACKSTORY_PUSH ?? '') ?? [];
  if (GIT_PUSH.test(named)) return { pid: Number(namedPid), command: named };
  if (process.platform === 'win32') return undefined;
  let pid = process.ppid;
  for (let depth = 0; depth < ANCESTORS_SEARCHED && pid > 1; depth++) {
    const { parent, command } = describeProcess(pid);
    if (/^\S*git/.test(command) && GIT_PUSH.test(command)) return { pid, command };
    pid = parent;
  }
  return undefined;
}

function describeProcess(pid: number): { parent: number; command: string } {
  try {
    if (process.platform === 'linux') {
      const parent = /^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
      const command = readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ');
      return { parent: Number(parent), command };
    }
    const line = execFileSync('ps', ['-o', 'ppid=,args=', '-p', String(pid)], { encoding: 'utf8' });
    const [parent, ...words] = line.trim().split(/\s+/);
    return { parent: Number(parent), command: words.join(' ') };
  } catch {
    return { parent: 0, command: '' };
  }
}
