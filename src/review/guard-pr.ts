import { abbreviated, counted } from '../base/text.js';
import { syncedRemotes, type Remote } from '../config/remotes.js';
import { hasUncommittedChanges } from '../git/work-tree.js';
import type { Clone } from '../reading/clone.js';
import type { SessionRecord } from '../store/index/record.js';
import { OwnSessions } from '../sync/own-sessions.js';
import { gatherEvidence } from './evidence/gather.js';
import { resolveRange } from './range.js';
import { judge } from './report.js';

export interface PullRequestCheck {
  /** False when no pull request should be opened. Warnings leave it true. */
  ok: boolean;
  blockers: { check: string; message: string }[];
  warnings: { check: string; message: string }[];
}

const TEST_RULES = ['tests-failing', 'tests-stale', 'tests-not-run'];

/** The gate before a pull request. It reads only what is here. */
export async function guardPullRequest(
  clone: Clone,
  given: { base?: string; head?: string },
): Promise<PullRequestCheck> {
  await clone.catchUp();
  const { repository } = clone;
  const git = await repository.config();
  const range = await resolveRange(repository, git, given, {});
  const blocked = (check: string, message: string) => ({
    ok: false,
    blockers: [{ check, message }],
    warnings: [],
  });
  if (range.headBranch !== undefined && range.headBranch === range.baseBranch) {
    return blocked(
      'on-base',
      `This is the base branch, ${range.headBranch}. Put the work on a branch of its own first.`,
    );
  }
  if (range.commits.length === 0) {
    return blocked(
      'no-commits',
      `There are no commits ahead of ${range.baseName}. Commit the work first.`,
    );
  }

  const warnings: PullRequestCheck['warnings'] = [];
  if (repository.workTree && (await hasUncommittedChanges(repository.workTree))) {
    warnings.push({
      check: 'uncommitted',
      message: 'There are uncommitted changes, which the pull request will not have.',
    });
  }
  const evidence = await gatherEvidence(
    repository,
    await clone.heldCatalog({ whole: true }),
    range,
    [],
  );
  for (const { rule, message, path } of judge(evidence).findings) {
    if (TEST_RULES.includes(rule))
      warnings.push({
        check: rule,
        message: rule === 'tests-stale' ? `${path ?? ''}: ${message}` : message,
      });
  }

  const own = await OwnSessions.open(repository, git, [range.head.sha]);
  const remotes = syncedRemotes(git);
  const unshared: SessionRecord[] = [];
  for (const { record } of evidence.sessions) {
    const tips = await Promise.all(remotes.map(({ name }) => own.policy.tipsOn(name, record)));
    if (!tips.flat().includes(record.tip)) unshared.push(record);
  }
  if (unshared.length > 0) {
    const steps = await Promise.all(unshared.map((record) => stepToShare(record, own, remotes)));
    const commands = [...new Set([...steps.flat(), 'backstory sync'])].join(' && ');
    const sessions = counted(unshared.length, 'session behind it is', 'sessions behind it are');
    warnings.push({
      check: 'unshared',
      message: `${sessions} not shared in full, so the review will lack evidence. Run: ${commands}`,
    });
  }
  return { ok: true, blockers: [], warnings };
}

/** What has to come before a sync, since that pushes only what the user agreed to. */
async function stepToShare(record: SessionRecord, own: OwnSessions, remotes: readonly Remote[]) {
  const remote = remotes.find(({ consent }) => consent);
  if (!remote?.consent) return ['backstory share <remote> --existing'];
  const { name, consent } = remote;
  const reason = await own.policy.whyWithheld(record, { name, consent });
  if (reason === 'not-pushed')
    return [`backstory share ${name} --session ${abbreviated(record.id)}`];
  const earlier = reason === 'before-consent' ? [`backstory share ${name} --existing`] : [];
  return [...earlier, ...(consent.pushedOnly ? ['git push'] : [])];
}
