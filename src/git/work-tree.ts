import { git, splitOutput } from './run.js';

/** The files of a checkout that git does not ignore, whether or not they were added yet. */
export async function trackedFiles(workTree: string): Promise<string[]> {
  const list = async (...flags: string[]) =>
    splitOutput(await git(workTree, ['ls-files', '-z', ...flags]), '\0');
  const [files, deleted] = await Promise.all([
    list('--cached', '--others', '--exclude-standard'),
    list('--deleted'),
  ]);
  const gone = new Set(deleted);
  return files.filter((file) => !gone.has(file));
}

/** Optional locks are off for all of our commands, so this leaves git's index as it is. */
export async function hasUncommittedChanges(workTree: string): Promise<boolean> {
  return (await git(workTree, ['status', '--porcelain'])) !== '';
}
