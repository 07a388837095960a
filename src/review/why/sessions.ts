import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BackstoryError, UsageError } from '../../base/errors.js';
import { linesOfBytes } from '../../base/file-text.js';
import { distinct } from '../../base/groups.js';
import { counted } from '../../base/text.js';
import { authorOf } from '../../config/config.js';
import { blame, earlierNames, withTextOf, type BlamedLine } from '../../git/blame.js';
import { isShallow, readCommit, type Commit } from '../../git/commits.js';
import { diffBetween } from '../../git/diff.js';
import type { Repository } from '../../git/repository.js';
import type { Catalog } from '../../store/catalog.js';
import { explain, type Why } from '../explain.js';
import { link } from '../links/linker.js';
import { unlinkReformatted } from '../links/reformatted.js';
import { arrivalOf, subjectOfBlame, subjectOfDiff } from '../links/subject.js';

export type { Block, LinkedSession, Why } from '../explain.js';

const DAY_MS = 24 * 60 * 60_000;

/** The sessions behind the lines that a commit adds to its first parent. */
export async function whyCommit(
  repository: Repository,
  catalog: Catalog,
  sha: string,
): Promise<Why> {
  const { files, links } = await linkCommit(repository, catalog, sha);
  const asked = files.flatMap(({ path, added, after }) =>
    added.map((position) => ({ path, position, text: after[position] ?? '', commit: sha })),
  );
  return explain(catalog, links, asked, links.direct);
}

export async function linkCommit(repository: Repository, catalog: Catalog, sha: string) {
  const commit = await readCommit(repository, sha);
  const parent = await firstParent(repository, commit);
  const files = await diffBetween(repository, parent?.sha, sha);
  const arrival = arrivalOf(commit);
  const links = await link(catalog, {
    subjects: files.map((file) => subjectOfDiff(file, arrival, parent?.authoredAt ?? 0)),
    commits: [commit],
    times: [commit.authoredAt, commit.committedAt],
    authors: [commit.author],
    lookBackMs: 365 * DAY_MS,
    sessionsPerFile: 60,
    patience: 3,
  });
  return { files, links };
}

/** The sessions behind a file as it is now, or some of its lines. `path` is from the root. */
export async function whyFile(
  repository: Repository,
  catalog: Catalog,
  path: string,
  range?: { start: number; end: number },
): Promise<Why> {
  const [blamed, names, git] = await Promise.all([
    linesOf(repository, path),
    earlierNames(repository, path),
    repository.config(),
  ]);
  const { start = 1, end = blamed.length } = range ?? {};
  if (range && start > blamed.length)
    throw new UsageError(`${path} has only ${counted(blamed.length, 'line')}.`);
  const asked = blamed.map((line, position) => ({ ...line, position })).slice(start - 1, end);

  // The whole file is linked, since a short line goes by its neighbours.
  const subject = subjectOfBlame(path, names, blamed, authorOf(git));
  const commits = distinct(asked.map(({ commit }) => commit));
  const hasUncommitted = asked.some(({ commit }) => !commit);
  const links = await link(catalog, {
    subjects: [subject],
    commits,
    times: [
      ...commits.flatMap(({ authoredAt, committedAt }) => [authoredAt, committedAt]),
      ...(hasUncommitted ? [Date.now()] : []),
    ],
    authors: distinct(commits.map(({ author }) => author)),
    lookBackMs: Infinity,
    sessionsPerFile: 500,
    patience: 4,
  });
  const linked = links.lines.get(path);
  if (linked) await unlinkReformatted(repository, subject, blamed, linked);
  return explain(
    catalog,
    links,
    asked.map(({ position, text, commit }) => ({ path, position, text, commit: commit?.sha })),
    [],
  );
}

async function firstParent(repository: Repository, { sha, parents: [parent] }: Commit) {
  if (parent) return readCommit(repository, parent);
  const stored = await repository.objects.readCommit(sha);
  if (!stored?.parents.length || !(await isShallow(repository))) return undefined;
  throw new BackstoryError(
    `This shallow checkout lacks the parent of ${sha.slice(0, 7)}.`,
    'Fetch it with: git fetch --deepen=1',
  );
}

async function linesOf(repository: Repository, path: string): Promise<BlamedLine[]> {
  const bytes = readFileSync(join(repository.requireWorkTree(), path));
  const lines = linesOfBytes(bytes);
  if (!lines) {
    throw new BackstoryError(
      `${path} is a binary file, and has no lines to link.`,
      'For the sessions that changed it: backstory query --file <file>',
    );
  }
  const tracked = await blame(repository, path);
  if (tracked) return withTextOf(bytes, lines, tracked);
  return lines.map((line) => ({ text: line, commit: undefined, path }));
}
