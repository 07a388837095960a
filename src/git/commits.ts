import type { Repository } from './repository.js';
import { git, splitOutput, tryGit } from './run.js';

export interface Commit {
  sha: string;
  parents: string[];
  /** `Name <email>` */
  author: string;
  authoredAt: number;
  committedAt: number;
  subject: string;
}

/** Undefined for a name that is no commit here. */
export async function resolveCommit(
  repository: Repository,
  name: string,
): Promise<string | undefined> {
  const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`];
  return (
    (await tryGit(repository.directory, args, { env: { GIT_NO_LAZY_FETCH: '1' } })).stdout.trim() ||
    undefined
  );
}

/** Newest first. `revisions` are object ids and options of rev-list. */
export function listCommits(repository: Repository, ...revisions: string[]): Promise<Commit[]> {
  return commitsListed(repository, revisions);
}

/** Newest first, without merges. Tips that this clone lacks are passed over. */
export function commitsBehind(repository: Repository, tips: readonly string[], since: number) {
  const options = ['--no-merges', '--ignore-missing', `--since=${new Date(since).toISOString()}`];
  return commitsListed(repository, [...options, '--stdin'], tips.map((tip) => `${tip}\n`).join(''));
}

async function commitsListed(repository: Repository, revisions: string[], input?: string) {
  const args = [
    'rev-list',
    '--no-commit-header',
    '--format=%H%x00%P%x00%an <%ae>%x00%at%x00%ct%x00%s',
  ];
  const options = input === undefined ? {} : { input, env: { GIT_NO_LAZY_FETCH: '1' } };
  const listing = await git(repository.directory, [...args, ...revisions, '--'], options);
  return splitOutput(listing).map((line): Commit => {
    const [sha = '', parents = '', author = '', authored, committed, subject = ''] =
      line.split('\0');
    const times = { authoredAt: Number(authored) * 1000, committedAt: Number(committed) * 1000 };
    return { sha, parents: splitOutput(parents, ' '), author, ...times, subject };
  });
}

export async function readCommit(repository: Repository, sha: string): Promise<Commit> {
  const [commit] = await listCommits(repository, '--no-walk', sha);
  if (!commit) throw new Error(`git knows no commit ${sha}`);
  return commit;
}

export async function mergeBase(repository: Repository, a: string, b: string) {
  return (await tryGit(repository.directory, ['merge-base', a, b])).stdout.trim() || undefined;
}

export async function isShallow(repository: Repository): Promise<boolean> {
  return (
    (await git(repository.directory, ['rev-parse', '--is-shallow-repository'])).trim() === 'true'
  );
}
