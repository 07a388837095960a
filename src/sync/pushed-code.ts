/** Whether code that a session wrote or checked is among some commits, for `share --pushed-only`. */
import { distinct, groupBy } from '../base/groups.js';
import { shortHash } from '../base/hash.js';
import { identityOf } from '../base/identity.js';
import { authorOf } from '../config/config.js';
import { defaultBranch } from '../config/default-branch.js';
import { defaultRemoteName, gitRemoteNames } from '../config/remotes.js';
import { isMadeBy } from '../events/made-commit.js';
import { standing } from '../events/rewinds.js';
import type { CommandKind, SessionEvent } from '../events/schema.js';
import { escapeSessionId, sessionSlug } from '../events/session-key.js';
import { checksumsOf, isMostlyAmong, tracesOf, type Trace } from '../events/traces.js';
import { changesOf, pathsChanged } from '../git/commit-changes.js';
import { commitsBehind, resolveCommit, type Commit } from '../git/commits.js';
import type { ChangedFile } from '../git/diff.js';
import { isAncestor } from '../git/history.js';
import { listRefs } from '../git/refs.js';
import { Repository, type GitConfig } from '../git/repository.js';
import { CacheFile } from '../store/cache-file.js';
import { eventsAtTip } from '../store/forks.js';
import type { SessionRecord } from '../store/index/record.js';

/** The commits that count as being on a remote. */
export interface CodeThere {
  /** The remote whose tracking branches they are. */
  remote: string | undefined;
  tips: readonly string[];
}

export interface Circumstances {
  repository: Repository;
  git: GitConfig;
  /** All of this user's sessions that have a ref of their own. */
  ownSessions: () => Promise<SessionRecord[]>;
}

const MINUTE_MS = 60_000;
const CLOCK_SLACK_MS = MINUTE_MS;
/** Work that is committed later than this has most likely been done again. */
const COMMITTED_WITHIN_MS = 30 * 24 * 60 * MINUTE_MS;
const CHECKED_JUST_BEFORE_MS = 30 * MINUTE_MS;
/** A commit's time is cut to whole seconds. */
const COMMIT_CLOCK_MS = 1000;
const CHECKS: readonly CommandKind[] = ['test', 'build', 'lint'];

/** A URL that is no remote of git's takes sessions alone, so there the default remote's code counts. */
export function codeRemoteOf(git: GitConfig, name: string): string | undefined {
  return gitRemoteNames(git).includes(name) ? name : defaultRemoteName(git);
}

/** What git last saw of a remote's branches, with the tips in `more`. */
export async function codeOn(
  repository: Repository,
  git: GitConfig,
  name: string,
  more: readonly string[] = [],
): Promise<CodeThere> {
  const remote = codeRemoteOf(git, name);
  if (remote === undefined) return { remote, tips: more };
  const tracking = await listRefs(repository, `refs/remotes/${remote}`);
  const code = [...tracking].filter(
    ([ref]) => !ref.startsWith(`refs/remotes/${remote}/backstory/`),
  );
  return { remote, tips: distinct([...code.map(([, oid]) => oid), ...more]) };
}

export class PushedCode {
  private readonly changes = new Map<string, Promise<ChangedFile[]>>();
  private readonly verdicts: CacheFile<Record<string, string>>;
  /** For each session that was found waiting: a hash of all that this was found from. */
  private readonly waiting: Record<string, string>;
  private listed: { since: number; commits: Promise<Commit[]> } | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly circumstances: Circumstances,
    private readonly code: CodeThere,
  ) {
    const name = `waiting-code/${escapeSessionId(code.remote ?? 'none')}`;
    this.verdicts = new CacheFile(circumstances.repository, name);
    this.waiting = this.verdicts.read() ?? {};
  }

  /** One session at a time, since each may start several gits. */
  holdsWorkOf(record: SessionRecord): Promise<boolean> {
    const verdict = this.queue.then(() => this.decide(record));
    this.queue = verdict.catch(() => undefined);
    return verdict;
  }

  /** Spares the next sync reading the sessions that still wait. */
  save(): void {
    this.verdicts.write(this.waiting);
  }

  private async decide(record: SessionRecord): Promise<boolean> {
    const { repository, git } = this.circumstances;
    const start = Date.parse(record.date) - CLOCK_SLACK_MS;
    const latest = Date.parse(record.end) + COMMITTED_WITHIN_MS;
    const nearby = (await this.commitsSince(start - COMMITTED_WITHIN_MS)).filter(
      ({ authoredAt }) => authoredAt <= latest,
    );
    // A teammate's commit may well add the same line, and a look at their branch is no work of ours.
    const identities = [authorOf(git), record.author].map(identityOf);
    const own = nearby.filter(({ author }) => identities.includes(identityOf(author)));
    const shas = (record.commits ? nearby : own).map(({ sha }) => sha);
    const grounds = shortHash([record.tip, ...shas].join(' '), 16);
    if (shas.length === 0 || this.waiting[sessionSlug(record)] === grounds) return false;

    const events = standing(await eventsAtTip(repository.objects, record));
    const made = events.filter((event) => event.kind === 'commit');
    const later = own.filter(({ committedAt }) => committedAt >= start);
    // What a session checked after changing files was its own work, which the commit may lack.
    const traces = tracesOf(events.filter((event) => !isIgnoredEdit(event)));
    const isThere =
      made.some((event) => nearby.some((commit) => isMadeBy(commit, event))) ||
      (traces.length > 0
        ? await this.holdsTraces(traces, later)
        : await this.holdsChecked(record, events, own));
    if (!isThere) this.waiting[sessionSlug(record)] = grounds;
    return isThere;
  }

  private async commitsSince(since: number): Promise<Commit[]> {
    if (!this.listed || since < this.listed.since) {
      // Further back than is asked for, since older sessions may follow.
      const earlier = since - (Date.now() - since);
      const { repository } = this.circumstances;
      const commits = commitsBehind(repository, this.code.tips, Math.max(0, earlier));
      this.listed = { since: earlier, commits };
    }
    return (await this.listed.commits).filter(({ committedAt }) => committedAt >= since);
  }

  private async holdsTraces(traces: readonly Trace[], commits: readonly Commit[]) {
    if (commits.length === 0) return false;
    const { repository } = this.circumstances;
    const paths = await pathsChanged(
      repository,
      commits.map(({ sha }) => sha),
    );
    const byPath = groupBy(traces, ({ path }) => path);
    for (const commit of commits.toReversed()) {
      if (!paths.get(commit.sha)?.some((path) => byPath.has(path))) continue;
      for (const file of await this.changesOf(commit)) {
        const own = distinct([file.path, file.oldPath]).flatMap((path) => byPath.get(path) ?? []);
        const earlier = own.filter(({ time }) => time <= commit.committedAt + CLOCK_SLACK_MS);
        if (earlier.length > 0 && carries(file, earlier)) return true;
      }
    }
    return false;
  }

  /** A check counts for the unmerged commit that it ran on, or for the next on that branch. */
  private async holdsChecked(
    record: SessionRecord,
    events: readonly SessionEvent[],
    commits: readonly Commit[],
  ): Promise<boolean> {
    const check = events.findLast(
      (event) => event.kind === 'command' && event.kinds.some((kind) => CHECKS.includes(kind)),
    );
    if (!check) return false;
    const time = Date.parse(check.at);
    const heads = events
      .filter((event) => event.kind === 'head')
      .filter(({ at }) => at <= check.at);
    const head = heads.findLast(({ sha }) => sha)?.sha;
    if (!head) return false;
    if (commits.some(({ sha }) => sha === head) && !(await this.wasMerged(head, time))) return true;

    const branch = heads.findLast((each) => each.branch)?.branch;
    if (!branch) return false;
    for (const commit of commits.filter(({ parents }) => parents[0] === head)) {
      const delay = commit.committedAt - time;
      const isJustAfter = delay > -COMMIT_CLOCK_MS && delay < CHECKED_JUST_BEFORE_MS;
      if (isJustAfter && (await this.isOnBranch(commit, branch))) {
        return !(await this.wasChangedSince(record, check.at, commit));
      }
    }
    return false;
  }

  private async isOnBranch({ sha }: Commit, branch: string): Promise<boolean> {
    const { repository } = this.circumstances;
    const tip = await resolveCommit(repository, `refs/heads/${branch}`);
    return tip !== undefined && isAncestor(repository, sha, tip);
  }

  /** Running the tests on what everybody has already is only a look around. Git's reflog tells. */
  private async wasMerged(sha: string, time: number): Promise<boolean> {
    const { repository, git } = this.circumstances;
    const branch = await defaultBranch(repository, git);
    if (!branch) return false;
    const then = await resolveCommit(
      repository,
      `${branch.name}@{${new Date(time).toISOString()}}`,
    );
    return isAncestor(repository, sha, then ?? branch.commit);
  }

  /** Then that other session wrote the commit, and this one saw none of it. */
  private async wasChangedSince(record: SessionRecord, at: string, commit: Commit) {
    const paths = new Set((await this.changesOf(commit)).map(({ path }) => path));
    const { repository, ownSessions } = this.circumstances;
    for (const other of await ownSessions()) {
      const mayHave = other.end > at && other.files.some((path) => paths.has(path));
      if (!mayHave || sessionSlug(other) === sessionSlug(record)) continue;
      const traces = tracesOf(await eventsAtTip(repository.objects, other));
      const isBetween = (time: number) =>
        time > Date.parse(at) && time <= commit.committedAt + CLOCK_SLACK_MS;
      if (traces.some(({ path, time }) => paths.has(path) && isBetween(time))) return true;
    }
    return false;
  }

  private changesOf(commit: Commit): Promise<ChangedFile[]> {
    const changes =
      this.changes.get(commit.sha) ?? changesOf(this.circumstances.repository, commit);
    this.changes.set(commit.sha, changes);
    return changes;
  }
}

function isIgnoredEdit(event: SessionEvent): boolean {
  return event.kind === 'edit' && event.withheld === 'ignored';
}

function carries(file: ChangedFile, traces: readonly Trace[]): boolean {
  const linesAt = (lines: readonly string[], positions: readonly number[]) =>
    checksumsOf(
      file.path,
      positions.map((position) => lines[position] ?? ''),
    );
  const [added, removed] = [linesAt(file.after, file.added), linesAt(file.before, file.removed)];
  return traces.some((trace) => {
    if (trace.deletesFile) return file.status === 'deleted' || file.oldPath !== file.path;
    if (trace.added.length > 0) return isMostlyAmong(trace.added, added);
    return trace.removed.length === 0 || isMostlyAmong(trace.removed, removed);
  });
}
