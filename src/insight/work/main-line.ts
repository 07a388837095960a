/** Whether work has reached the default branch, by what this clone has of it. */
import { distinct, groupBy } from '../../base/groups.js';
import { identityOf } from '../../base/identity.js';
import { defaultBranch } from '../../config/default-branch.js';
import { USUAL_BRANCHES } from '../../config/environment.js';
import { defaultRemoteName } from '../../config/remotes.js';
import { branchTips, type BranchTip } from '../../git/branch-tips.js';
import {
  branchesMergedBy,
  hasChangesOf,
  recentCommits,
  subjectsIn,
  type CommitMessage,
} from '../../git/merges.js';
import type { Repository } from '../../git/repository.js';
import { SHORT_SHA, type SessionRecord } from '../../store/index/record.js';

export interface Landing {
  /** `unknown` is for a branch that is not here, and of whose merge there is no sign. */
  state: 'merged' | 'open' | 'unknown';
  /** The subject that it was merged under. */
  title?: string;
  pullRequest?: number;
}

/** Git's times are whole seconds, and machines' clocks differ. */
const CLOCK_SLACK_MS = 60_000;
/** Each takes several runs of git. */
const BRANCHES_COMPARED = 12;
const SQUASHED_NUMBER = / \(#(\d+)\)$/;
const MERGED_NUMBER = /^Merge pull request #(\d+) /;

export class MainLine {
  private readonly bySha: Map<string, CommitMessage>;
  private readonly bySubject: Map<string, CommitMessage>;
  private readonly byBranch: Map<string, CommitMessage>;
  private readonly tips: Map<string, BranchTip[]>;
  private comparisonsLeft = BRANCHES_COMPARED;

  private constructor(
    private readonly repository: Repository,
    private readonly base: { branch: string; commit: string } | undefined,
    commits: readonly CommitMessage[],
    tips: readonly BranchTip[],
  ) {
    const newestBy = (keysOf: (commit: CommitMessage) => string[]) =>
      new Map(
        commits
          .toReversed()
          .flatMap((commit) => keysOf(commit).map((key) => [key, commit] as const)),
      );
    this.bySha = newestBy(({ sha }) => [sha.slice(0, SHORT_SHA)]);
    this.bySubject = newestBy((commit) => subjectsIn(commit).map(withoutNumber));
    this.byBranch = newestBy(branchesMergedBy);
    this.tips = groupBy(tips, ({ branch }) => branch);
  }

  /** With the commits from `since` on. A merge that is not pushed yet counts too. */
  static async read(repository: Repository, since: string): Promise<MainLine> {
    const git = await repository.config();
    const base = await defaultBranch(repository, git);
    if (!base) return new MainLine(repository, undefined, [], []);
    const local = await repository.objects.resolve(`refs/heads/${base.branch}`);
    const bases = distinct([base.commit, local]);
    const start = new Date(Math.max(0, Date.parse(since) - CLOCK_SLACK_MS)).toISOString();
    const [commits, tips] = await Promise.all([
      recentCommits(repository, [`--since=${start}`, ...bases]),
      branchTips(repository, defaultRemoteName(git), bases),
    ]);
    return new MainLine(repository, base, commits, tips);
  }

  /** Such a branch holds all kinds of work, so it groups nothing. */
  isTrunk(branch: string): boolean {
    return branch === this.base?.branch || USUAL_BRANCHES.includes(branch);
  }

  /** Undefined for a branch that is not here. */
  lastCommitOn(branch: string): number | undefined {
    return this.newestTip(branch)?.committedAt;
  }

  /** `last` is the newest session that changed anything there. What was merged before it is other work. */
  async landingOf(branch: string, last: SessionRecord): Promise<Landing> {
    const start = Date.parse(last.date) - CLOCK_SLACK_MS;
    const since = (commit: CommitMessage | undefined) =>
      commit && commit.authoredAt >= start ? commit : undefined;
    const made = last.made?.at(-1);
    const commit =
      since(this.byBranch.get(branch)) ??
      (made &&
        (this.bySha.get(made.sha) ?? since(this.bySubject.get(withoutNumber(made.subject)))));
    if (commit) return { state: 'merged', ...requestMergedBy(commit) };

    const tip = this.newestTip(branch);
    if (!tip || !this.base) return { state: 'unknown' };
    if (tip.committedAt < start) return { state: last.commits ? 'unknown' : 'open' };
    // A branch with no commit of its own is in the base too.
    if (tip.isInBase)
      return { state: identityOf(tip.author) === identityOf(last.author) ? 'merged' : 'unknown' };
    if (this.comparisonsLeft-- <= 0) return { state: 'unknown' };
    const isSquashed = await hasChangesOf(this.repository, this.base.commit, tip.sha);
    return { state: isSquashed ? 'merged' : 'open' };
  }

  private newestTip(branch: string): BranchTip | undefined {
    return this.tips.get(branch)?.toSorted((a, b) => b.committedAt - a.committedAt)[0];
  }
}

function withoutNumber(subject: string): string {
  return subject.replace(SQUASHED_NUMBER, '');
}

/** A host puts a pull request's title in the subject of a squash, and in the body of a merge. */
function requestMergedBy({ subject, body }: CommitMessage): Omit<Landing, 'state'> {
  const squashed = SQUASHED_NUMBER.exec(subject)?.[1];
  if (squashed) return { title: withoutNumber(subject), pullRequest: Number(squashed) };
  const merged = MERGED_NUMBER.exec(subject)?.[1];
  return merged ? { title: body.split('\n')[0], pullRequest: Number(merged) } : {};
}
