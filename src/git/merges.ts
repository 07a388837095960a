import { isAncestor } from './history.js';
import type { Repository } from './repository.js';
import { splitOutput, tryGit } from './run.js';

export interface CommitMessage {
  sha: string;
  authoredAt: number;
  isMerge: boolean;
  subject: string;
  body: string;
}

const COMMITS_READ = 5000;
const PATCHES_COMPARED = 300;

/** The newest commits of these revisions. One that does not exist is passed over. */
export async function recentCommits(repository: Repository, revisions: readonly string[]) {
  const format = '--format=%H%n%at%n%P%n%s%n%b';
  const args = ['log', '-z', '--no-show-signature', `--max-count=${COMMITS_READ}`, format];
  const { stdout } = await tryGit(repository.directory, [
    ...args,
    '--ignore-missing',
    ...revisions,
    '--',
  ]);
  return splitOutput(stdout, '\0').map((entry): CommitMessage => {
    const [sha = '', seconds, parents = '', subject = '', ...body] = entry.split('\n');
    return {
      sha,
      authoredAt: Number(seconds) * 1000,
      isMerge: parents.includes(' '),
      subject,
      body: body.join('\n'),
    };
  });
}

/** Its subject, and those that a squash lists in its body. */
export function subjectsIn({ subject, body }: CommitMessage): string[] {
  return [
    subject,
    ...body.split('\n').flatMap((line) => /^(?:\* | {4})(.*)/.exec(line)?.[1] ?? []),
  ];
}

/** The names that a merge's subject may give its branch, with and without an owner or a remote. */
export function branchesMergedBy({ isMerge, subject }: CommitMessage): string[] {
  if (!isMerge) return [];
  const [merged = ''] = subject.split(' into ');
  return merged.split(/[\s']+/).flatMap((word) => {
    const parts = word.split('/');
    return parts.map((_, start) => parts.slice(start).join('/'));
  });
}

/** The last commit that this checkout made on a branch, which the reflog knows after the branch is deleted. */
export async function lastCommitMadeOn(repository: Repository, branch: string) {
  const args = ['log', '--walk-reflogs', '--no-show-signature', '--format=%H %gs', 'HEAD', '--'];
  let isOnBranch = false;
  for (const line of splitOutput((await tryGit(repository.directory, args)).stdout)) {
    const [sha, action, , , from] = line.split(' ');
    if (action === 'checkout:') isOnBranch = from === branch;
    else if (isOnBranch && action?.startsWith('commit')) return sha;
  }
  return undefined;
}

/** Whether `base` has what `tip` changed, although not its commits: after a squash or a rebase. */
export async function hasChangesOf(
  repository: Repository,
  base: string,
  tip: string,
): Promise<boolean> {
  const run = async (args: string[], input?: string) =>
    (await tryGit(repository.directory, args, { input })).stdout;
  const plainDiff = ['--no-color', '--no-ext-diff', '--no-textconv', '-U0'];
  const patch = await run(['diff', ...plainDiff, `${base}...${tip}`, '--']);
  if (patch === '') return false;

  const [mergedTree] = splitOutput(await run(['merge-tree', '--write-tree', base, tip]));
  if (mergedTree === (await repository.objects.readCommit(base))?.tree) return true;

  // Later work on the same lines hides a squash from a merge, but not from its patch's id.
  const idsOf = async (patches: string) =>
    splitOutput(await run(['patch-id', '--stable'], patches)).map((line) => line.split(' ')[0]);
  const log = [
    'log',
    '--patch',
    '--no-show-signature',
    '--format=commit %H',
    `--max-count=${PATCHES_COMPARED}`,
  ];
  const [[whole], landed] = [
    await idsOf(patch),
    await idsOf(await run([...log, ...plainDiff, `${tip}..${base}`, '--'])),
  ];
  return landed.includes(whole);
}

/** Whether `tip` came into `base` through a merge commit, and so had commits of its own. */
export async function wasMergedInto(
  repository: Repository,
  base: string,
  tip: string,
): Promise<boolean> {
  if (!(await isAncestor(repository, tip, base))) return false;
  const args = ['rev-list', '--first-parent', `--max-count=${COMMITS_READ}`, base, '--'];
  const mainLine = splitOutput((await tryGit(repository.directory, args)).stdout);
  return mainLine.length < COMMITS_READ && !mainLine.includes(tip);
}
