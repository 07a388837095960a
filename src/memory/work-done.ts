/** Finds finished work in git's history, so that no git hook has to have run. */
import { distinct } from '../base/groups.js';
import { defaultBranch } from '../config/default-branch.js';
import { defaultRemoteName } from '../config/remotes.js';
import { isAncestor } from '../git/history.js';
import {
  branchesMergedBy,
  hasChangesOf,
  lastCommitMadeOn,
  recentCommits,
  subjectsIn,
  wasMergedInto,
  type CommitMessage,
} from '../git/merges.js';
import { childrenOf, type WorkItem } from '../store/memory/work.js';
import type { MemoryContext } from './context.js';

/** An id, or at least six of its digits, and a colon. */
const LEADING_ID = /^([FJ][0-9a-f]{6,8}):/i;

/** The commit that closes each open job and feature that has one, by id. */
export async function findClosings(context: MemoryContext, all: readonly WorkItem[]) {
  const { repository, git } = context;
  const open = all.filter(({ status, kind }) => status !== 'closed' && kind !== 'task');
  const closings = new Map<string, string>();
  if (open.length === 0) return closings;

  const remote = defaultRemoteName(git);
  const base = await defaultBranch(repository, git);
  const commits = await recentCommits(repository, [
    '--branches',
    'HEAD',
    ...(remote ? [`--remotes=${remote}`] : []),
  ]);
  for (const job of open.filter(({ kind }) => kind === 'job')) {
    const commit = commits.findLast((each) => names(each, job) && isNewsTo(job, each));
    if (commit) closings.set(job.id, commit.sha);
  }

  const features = open.filter(({ kind }) => kind === 'feature');
  if (!base || features.length === 0) return closings;
  // A merge that is made here counts before it is pushed.
  const local = await repository.objects.resolve(`refs/heads/${base.branch}`);
  const bases = distinct([base.commit, local]);
  const landed = await recentCommits(repository, bases);
  for (const feature of features.filter(({ branch }) => branch !== base.branch)) {
    const commit =
      mergeNamed(feature, childrenOf(feature, all), landed) ??
      (await mergedTip(context, feature, bases));
    if (commit) closings.set(feature.id, commit);
  }
  return closings;
}

/** In its subject, or in the list of subjects that a squash leaves in its body. */
function names(commit: CommitMessage, { id }: WorkItem): boolean {
  return subjectsIn(commit).some((line) => {
    const named = LEADING_ID.exec(line)?.[1];
    return named !== undefined && id.toLowerCase().startsWith(named.toLowerCase());
  });
}

/** What closed an item before must not close it again once it is reopened, even after a rebase. */
function isNewsTo({ commit, updatedAt }: WorkItem, { sha, authoredAt }: CommitMessage): boolean {
  return (
    commit === null ||
    (sha !== commit && authoredAt >= Math.floor(Date.parse(updatedAt) / 1000) * 1000)
  );
}

/** By what the default branch's messages say. */
function mergeNamed(
  feature: WorkItem,
  jobs: readonly WorkItem[],
  landed: readonly CommitMessage[],
) {
  const { branch, createdAt } = feature;
  const news = landed.filter((commit) => isNewsTo(feature, commit));
  // A branch's name may have been used before.
  const mergesBranch = (commit: CommitMessage) =>
    branchesMergedBy(commit).some((name) => name === branch) &&
    commit.authoredAt >= Date.parse(createdAt) - 1000;
  const direct = news.find((commit) => names(commit, feature) || mergesBranch(commit));
  if (direct) return direct.sha;
  const hasAllJobs =
    jobs.length > 0 && jobs.every((job) => landed.some((commit) => names(commit, job)));
  return hasAllJobs
    ? news.find((commit) => jobs.some((job) => names(commit, job)))?.sha
    : undefined;
}

/** By content. A branch with no commit of its own is also an ancestor, and is not merged. */
async function mergedTip(
  { repository, git }: MemoryContext,
  feature: WorkItem,
  bases: readonly string[],
) {
  const { branch } = feature;
  if (!branch) return undefined;
  const made = await lastCommitMadeOn(repository, branch);
  const refs = [
    `refs/heads/${branch}`,
    `refs/remotes/${defaultRemoteName(git) ?? 'origin'}/${branch}`,
  ];
  const [tip = made] = distinct(
    await Promise.all(refs.map((ref) => repository.objects.resolve(ref))),
  );
  const [commit] = tip ? await recentCommits(repository, ['--no-walk', tip]) : [];
  if (!tip || !commit || !isNewsTo(feature, commit)) return undefined;
  for (const base of bases) {
    const isMerged = (await isAncestor(repository, tip, base))
      ? tip === made || (await wasMergedInto(repository, base, tip))
      : await hasChangesOf(repository, base, tip);
    if (isMerged) return tip;
  }
  return undefined;
}
