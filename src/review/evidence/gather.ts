import { categoryOf } from '../../analysis/summary/categories.js';
import { distinct } from '../../base/groups.js';
import { byTime } from '../../events/schema.js';
import { sessionSlug } from '../../events/session-key.js';
import { type Commit, listCommits } from '../../git/commits.js';
import { diffBetween } from '../../git/diff.js';
import type { Repository } from '../../git/repository.js';
import type { Catalog } from '../../store/catalog.js';
import type { Learning } from '../../store/memory/learning.js';
import { link } from '../links/linker.js';
import type { LineLinks } from '../links/match.js';
import { SLACK_MS, subjectOfDiff } from '../links/subject.js';
import type { Range } from '../range.js';
import type { BranchEvent, BranchSession, Evidence } from './evidence.js';
import { generatedTest } from './generated.js';
import { sessionsBehind } from './sessions.js';

const HOUR_MS = 60 * 60_000;
export const LOOK_BACK_MS = 60 * 24 * HOUR_MS;

export async function gatherEvidence(
  repository: Repository,
  catalog: Catalog,
  range: Range,
  learnings: readonly Learning[],
): Promise<Evidence> {
  const { commits, start, head } = range;
  const diff = await diffBetween(repository, start.sha, head.sha);
  const time = commits.reduce(
    (latest, { committedAt }) => Math.max(latest, committedAt),
    head.committedAt,
  );
  const authors = distinct(commits.map(({ author }) => author));
  const [branch] = range.ownBranches;
  const links = await link(catalog, {
    subjects: diff.map((file) =>
      subjectOfDiff(file, { by: time + SLACK_MS, authors }, start.authoredAt),
    ),
    commits,
    times: [time, ...commits.map(({ authoredAt }) => authoredAt)],
    authors,
    branch,
    lookBackMs: LOOK_BACK_MS,
    sessionsPerFile: 20,
    patience: 2,
  });
  const isGenerated = await generatedTest(repository, range.base);
  const files = diff.map((file) => ({
    ...file,
    isGenerated: isGenerated(file),
    category: categoryOf(file.path),
    links: links.lines.get(file.path) ?? (new Map() as LineLinks),
  }));

  const outdatedAt = await nextCommitTime(repository, head);
  const sessions = await sessionsBehind({ catalog, range, files, links, time, outdatedAt });
  const slugs = new Set(sessions.map(({ record }) => sessionSlug(record)));
  const others = links.candidates.filter((record) => !slugs.has(sessionSlug(record)));
  const { problems } = links;
  return { files, sessions, timeline: timelineOf(sessions), others, learnings, time, problems };
}

/** Merges are left out, since a host makes a trial merge as soon as the head is pushed. */
async function nextCommitTime(repository: Repository, head: Commit): Promise<number | undefined> {
  const descendants = ['--no-merges', '--ancestry-path', '--branches', '--remotes', `^${head.sha}`];
  const later = await listCommits(repository, ...descendants);
  return later.map(({ committedAt }) => committedAt).sort((a, b) => a - b)[0];
}

/** A fork repeats its parent's events. */
function timelineOf(sessions: readonly BranchSession[]): BranchEvent[] {
  const all = sessions.toReversed().flatMap(({ events }) => events);
  return [...new Map(all.map((event) => [`${event.id} ${event.at}`, event])).values()].sort(byTime);
}
