import { agentShell } from '../agents/shell.js';
import { BackstoryError } from '../base/errors.js';
import { listRefs } from '../git/refs.js';
import type { Clone } from '../reading/clone.js';
import type { Session } from '../reading/session.js';
import type { SessionRecord } from '../store/index/record.js';

const SESSIONS_CONSIDERED = 10;

/** The session that an id names, or those of a branch with the one to continue first. */
export async function sessionsNamed(
  clone: Clone,
  given: string,
  trusts: (record: SessionRecord) => Promise<boolean>,
): Promise<[Session, ...Session[]]> {
  const name = given.trim();
  const onBranch = async (branch: string) => {
    const [first, ...rest] = await clone.open(await recordsOn(clone, branch, trusts));
    return first && ([first, ...rest] satisfies [Session, ...Session[]]);
  };
  // A branch named "add" or "42" may also be the start of some id.
  const branch = await branchNamed(clone, name);
  const found = branch === undefined ? undefined : await onBranch(branch);
  if (found) return found;
  if (branch !== undefined) {
    throw new BackstoryError(
      `No session was recorded on the branch ${branch}.`,
      "A teammate's sessions arrive once they have shared them. See what is here: backstory list",
    );
  }
  try {
    return [await clone.session(name)];
  } catch (error) {
    if (!(error instanceof BackstoryError)) throw error;
    // The branch may be deleted, or never have been pushed.
    const ofAbsentBranch = await onBranch(name);
    if (ofAbsentBranch) return ofAbsentBranch;
    throw new BackstoryError(
      `${error.message} No session is on a branch of that name.`,
      error.nextStep,
    );
  }
}

/** Takes a local branch, or a remote's with or without the remote's name. */
async function branchNamed({ repository }: Clone, name: string): Promise<string | undefined> {
  for (const ref of (await listRefs(repository, 'refs/heads', 'refs/remotes')).keys()) {
    const branch = ref.replace(/^refs\/(?:heads|remotes\/[^/]+)\//, '');
    if ([branch, ref, ref.replace('refs/remotes/', '')].includes(name)) return branch;
  }
  return undefined;
}

/** Trusted ones first, and then by their last activity. An agent that asks does not mean itself. */
async function recordsOn(
  clone: Clone,
  branch: string,
  trusts: (record: SessionRecord) => Promise<boolean>,
): Promise<SessionRecord[]> {
  const asking = agentShell()?.session?.id;
  const records = (await clone.query({ branch, recent: SESSIONS_CONSIDERED }))
    .filter(({ id, turns, files }) => id !== asking && turns + files.length > 0)
    .sort((a, b) => Date.parse(b.end) - Date.parse(a.end));
  const [trusted, untrusted]: [SessionRecord[], SessionRecord[]] = [[], []];
  for (const record of records) ((await trusts(record)) ? trusted : untrusted).push(record);
  return [...trusted, ...untrusted];
}
