import type { Repository } from './repository.js';
import { splitOutput, tryGit } from './run.js';

export interface BranchTip {
  branch: string;
  sha: string;
  committedAt: number;
  /** `Name <email>` */
  author: string;
  /** One of the bases holds this very commit. */
  isInBase: boolean;
}

/** The local branches and those of one remote, so a name may come twice. */
export async function branchTips(
  repository: Repository,
  remote: string | undefined,
  bases: readonly string[],
): Promise<BranchTip[]> {
  const prefixes = ['refs/heads/', ...(remote ? [`refs/remotes/${remote}/`] : [])];
  const list = async (isInBase: boolean) => {
    const { stdout } = await tryGit(repository.directory, [
      'for-each-ref',
      '--format=%(refname) %(objectname) %(committerdate:unix) %(authorname) %(authoremail)',
      ...bases.map((base) => `--${isInBase ? 'merged' : 'no-merged'}=${base}`),
      ...prefixes,
    ]);
    return splitOutput(stdout).map((line): BranchTip => {
      const [ref = '', sha = '', seconds, ...author] = line.split(' ');
      const branch = ref.slice(prefixes.find((prefix) => ref.startsWith(prefix))?.length);
      const committedAt = Number(seconds) * 1000;
      return { branch, sha, committedAt, author: author.join(' '), isInBase };
    });
  };
  return (await Promise.all([list(true), list(false)])).flat();
}
