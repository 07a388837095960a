/** How much of what reached the default branch sessions wrote, by the links of `why <commit>`. */
import { mapInGroups } from '../base/groups.js';
import { defaultBranch } from '../config/default-branch.js';
import { listCommits } from '../git/commits.js';
import { sumOf } from '../insight/counting.js';
import type { MergedCommit, ReadMerged } from '../insight/report/merged-code.js';
import { generatedTest } from './evidence/generated.js';
import { noting } from './links/linker.js';
import { linkCommit } from './why/sessions.js';

/** Each takes a diff, and a reading of the sessions that may be behind it. */
const COMMITS_READ = 300;
const COMMITS_AT_ONCE = 4;

/** A merge counts as all that it brings, so that the time is that of the merge. */
export const readMerged: ReadMerged = async (clone, { since, until, onProgress }) => {
  const { repository } = clone;
  const branch = await defaultBranch(repository, await repository.config());
  if (!branch) return { branches: [], commits: [] };
  const span = [`--since=${since.toISOString()}`, `--until=${until.toISOString()}`];
  const [commits, isGenerated, catalog] = await Promise.all([
    listCommits(repository, '--first-parent', ...span, branch.commit),
    generatedTest(repository, branch.commit),
    clone.wholeCatalog(),
  ]);

  const problems: string[] = [];
  const countsOf = async (sha: string): Promise<MergedCommit['counts']> => {
    const { files, links } = await linkCommit(repository, catalog, sha);
    // A share that lacks a session's lines would be too low.
    if (links.problems.length > 0) return undefined;
    const written = files.filter((file) => !isGenerated(file));
    return {
      lines: sumOf(written, ({ added }) => added.length),
      attributedLines: sumOf(
        written,
        ({ path, added }) => added.filter((line) => links.lines.get(path)?.has(line)).length,
      ),
    };
  };
  const counted = await mapInGroups(COMMITS_AT_ONCE, commits.entries(), async (entry) => {
    const [position, { sha, committedAt }] = entry;
    const at = new Date(committedAt);
    if (position >= COMMITS_READ) return { at };
    onProgress?.(`Linking commit ${position + 1} of ${Math.min(commits.length, COMMITS_READ)}`);
    return { at, counts: await countsOf(sha).catch(noting(problems)) };
  });
  return { branches: [branch.name], commits: counted };
};
