import { BackstoryError } from '../base/errors.js';
import { distinct } from '../base/groups.js';
import { defaultBranch } from '../config/default-branch.js';
import { defaultRemoteName } from '../config/remotes.js';
import {
  isShallow,
  listCommits,
  mergeBase,
  readCommit,
  resolveCommit,
  type Commit,
} from '../git/commits.js';
import { listRefs } from '../git/refs.js';
import type { GitConfig, Repository } from '../git/repository.js';
import { tryGit } from '../git/run.js';
import type { PullRequest } from './ci.js';

/** The commits under review. */
export interface Range {
  /** The base's tip, whose settings apply, and what to call it. */
  base: string;
  baseName: string;
  baseBranch: string | undefined;
  head: Commit;
  headBranch: string | undefined;
  /** The branches of this work, and those that everyone uses, however its ends were named. */
  ownBranches: string[];
  sharedBranches: string[];
  /** Where the diff starts. */
  start: Commit;
  /** Newest first. */
  commits: Commit[];
}

const BRANCH_REF = /^refs\/(?:heads|remotes\/[^/]+)\/(.+)/;
/** GitHub's merge queue makes these, so nobody worked on one. */
const QUEUE_BRANCH = /^gh-readonly-queue\//;
const USUAL_BASES = ['HEAD', 'main', 'master', 'trunk', 'develop'];

export async function resolveRange(
  repository: Repository,
  git: GitConfig,
  given: { base?: string; head?: string },
  ci: PullRequest,
): Promise<Range> {
  const remote = defaultRemoteName(git) ?? 'origin';
  const firstOf = async (...names: (string | undefined)[]) => {
    for (const name of distinct(names)) {
      const commit = await resolveCommit(repository, name);
      if (commit) return commit;
    }
    return undefined;
  };
  const onRemote = (branch: string | undefined) => branch && `refs/remotes/${remote}/${branch}`;

  const head = given.head
    ? await firstOf(given.head, onRemote(given.head))
    : await firstOf(ci.headSha, 'HEAD');
  if (!head) {
    throw given.head
      ? new BackstoryError(`${given.head} is no commit here.`, 'Check its name, or fetch it first.')
      : new BackstoryError('This branch has no commits yet.', 'Commit the work first.');
  }
  const fallback =
    (given.base ?? ci.baseBranch ?? ci.baseSha) ? undefined : await defaultBranch(repository, git);
  const baseName = given.base ?? ci.baseBranch ?? ci.baseSha ?? fallback?.name;
  const base = given.base
    ? await firstOf(given.base, onRemote(given.base))
    : await firstOf(onRemote(ci.baseBranch), ci.baseSha, ci.baseBranch, fallback?.commit);
  const baseBranch =
    fallback?.branch ??
    (given.base ?? ci.baseBranch)
      ?.replace(/^refs\/(heads|remotes)\//, '')
      .replace(`${remote}/`, '');

  const fork = base && (await mergeBase(repository, base, head));
  let ends = fork ? { base, start: fork, head } : undefined;
  if (!given.head) ends ??= await testMerge(repository, ci, base);
  if (!ends)
    throw await missingBase(repository, {
      remote,
      baseName,
      baseBranch,
      isHere: base !== undefined,
    });
  const [commits, start, headBranch] = await Promise.all([
    listCommits(repository, ends.head, `^${ends.start}`, `^${ends.base}`),
    readCommit(repository, ends.start),
    (given.head ? undefined : ci.headBranch) ?? branchNamed(repository, given.head ?? 'HEAD'),
  ]);
  const tips = await listRefs(repository, 'refs/heads', 'refs/remotes');
  const pointingAt = (sha: string) =>
    [...tips].flatMap(([ref, tip]) => (tip === sha && BRANCH_REF.exec(ref)?.[1]) || []);
  const usual = (fallback ?? (await defaultBranch(repository, git)))?.branch;
  const inCi = given.head ? {} : ci;
  const sharedBranches = distinct([
    ...USUAL_BASES,
    usual,
    inCi.baseBranch,
    ...pointingAt(ends.base),
  ]);
  const own = distinct([inCi.headBranch, ...pointingAt(ends.head)]);
  return {
    ownBranches: own.filter((name) => !sharedBranches.includes(name) && !QUEUE_BRANCH.test(name)),
    sharedBranches,
    base: ends.base,
    baseName: baseName ?? '',
    baseBranch,
    head: commits.find(({ sha }) => sha === ends.head) ?? (await readCommit(repository, ends.head)),
    headBranch,
    start,
    commits,
  };
}

/** CI checks out a trial merge. With its two parents, that gives the diff without any older history. */
async function testMerge(repository: Repository, ci: PullRequest, base: string | undefined) {
  const head = await resolveCommit(repository, 'HEAD');
  const [first, second] = head ? (await readCommit(repository, head)).parents : [];
  const isTrialMerge = second !== undefined && (second === ci.headSha || first === base);
  return head && first && isTrialMerge ? { base: first, start: first, head } : undefined;
}

async function missingBase(
  repository: Repository,
  {
    remote,
    baseName,
    baseBranch,
    isHere,
  }: { remote: string; baseName?: string; baseBranch?: string; isHere: boolean },
) {
  const shallow = await isShallow(repository);
  if (baseName === undefined) {
    const fetch = `git fetch ${shallow ? '--unshallow ' : ''}${remote} "+refs/heads/*:refs/remotes/${remote}/*"`;
    return new BackstoryError(
      'No base branch was found.',
      `Name one with --base, after fetching it with: ${fetch}`,
    );
  }
  if (isHere && !shallow)
    return new BackstoryError(
      `${baseName} has no history in common with the head.`,
      'Name another base with --base.',
    );
  const isBranch =
    baseBranch !== undefined &&
    /^[\w./-]+$/.test(baseBranch) &&
    !/^([0-9a-f]{7,}|HEAD)$/.test(baseBranch);
  const what = isBranch ? ` +refs/heads/${baseBranch}:refs/remotes/${remote}/${baseBranch}` : '';
  const problem = shallow
    ? `This checkout is shallow, and lacks the history back to ${baseName}.`
    : `${baseName} is no commit here.`;
  return new BackstoryError(
    problem,
    `Fetch it with: git fetch --no-tags ${shallow ? '--unshallow ' : ''}${remote}${what}`,
  );
}

async function branchNamed(repository: Repository, name: string): Promise<string | undefined> {
  const { stdout } = await tryGit(repository.directory, [
    'rev-parse',
    '--symbolic-full-name',
    '--verify',
    '--quiet',
    '--end-of-options',
    name,
  ]);
  return BRANCH_REF.exec(stdout)?.[1];
}
