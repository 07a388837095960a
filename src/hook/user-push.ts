import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod/mini';
import { timeoutMs } from '../config/remotes.js';
import type { Repository } from '../git/repository.js';
import { Transport } from '../git/transport.js';
import { parseJson } from '../model/json.js';
import { isRunning } from '../git/processes.js';

const pushSchema = z.object({
  /** The `git push` that ran the hook, where it could be found. */
  pid: z.optional(z.int()),
  url: z.optional(z.string()),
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
const GIT_PUSH = /(^|[/\\])git(\.exe)?( .*)? push( |$)|git-push( |$)/;
const DRY_RUN = / (--dr[\w-]*|-[a-z]*n[a-z]*)( |$)/;

/** What a pre-push hook can tell of the push. Undefined for one that will send nothing. */
export function describePush(url: string | undefined, input: string): UserPush | undefined {
  const updates = input
    .split('\n')
    .map((line) => line.trim().split(' ').slice(-3))
    .flatMap(([oid, ref, old]): [string, string][] => (oid && ref && old ? [[ref, oid]] : []))
    .slice(0, UPDATES_CHECKED);
  const git = findGitPush();
  if (git && DRY_RUN.test(git.command.slice(git.command.search(/[ -]push\b/)))) return undefined;
  // With neither the command nor its refs to go by, a dry run would look like any other push.
  return git || (url && updates.length > 0) ? { pid: git?.pid, url, updates } : undefined;
}

/** Waits for git to exit, and tells whether the push that the hook described has arrived. */
export async function hasArrived(repository: Repository): Promise<boolean> {
  const push = pushSchema.safeParse(parseJson(process.env[PUSH_VARIABLE] ?? '')).data;
  if (!push) return false;
  const { pid, url, updates } = push;
  const deadline = performance.now() + (pid ? LONGEST_PUSH_MS : UNSEEN_PUSH_MS);
  while ((!pid || isRunning(pid)) && performance.now() < deadline) await sleep(POLL_MS);
  if (!url || updates.length === 0) return true;

  const patience = { interactive: false, timeoutMs: timeoutMs(await repository.config()) };
  const refs = await new Transport(repository, { url }, patience).list(
    ...updates.map(([ref]) => ref),
  );
  return updates.some(([ref, oid]) => (refs.get(ref) ?? '0'.repeat(oid.length)) === oid);
}

/** Our own hook names its parent. Under a hook manager, git is some way further up. */
function findGitPush(): { pid: number; command: string } | undefined {
  const [, namedPid, named = ''] = /^(\d+) (.*)/s.exec(process.env.BACKSTORY_PUSH ?? '') ?? [];
  if (GIT_PUSH.test(named)) return { pid: Number(namedPid), command: named };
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
