import type { GitConfig, Repository } from '../git/repository.js';
import { tryGit } from '../git/run.js';
import { PROJECT_FILES } from './config.js';
import { USUAL_BRANCHES } from './environment.js';
import { defaultRemoteName } from './remotes.js';
import type { Settings } from './schema.js';

/** The commit of the default branch, and its name. The remote's counts before a local one. */
export async function defaultBranch(repository: Repository, git: GitConfig) {
  const remote = defaultRemoteName(git);
  const usual = [...USUAL_BRANCHES, ...(git.get('init.defaultbranch') ?? [])];
  const refs = [
    ...(remote ? ['HEAD', ...usual].map((name) => `refs/remotes/${remote}/${name}`) : []),
    ...usual.map((name) => `refs/heads/${name}`),
  ];
  for (const ref of refs) {
    const commit = await repository.objects.resolve(ref);
    if (!commit) continue;
    const target = await tryGit(repository.directory, ['symbolic-ref', '--quiet', ref]);
    const name = (target.stdout.trim() || ref).replace(/^refs\/\w+\//, '');
    return {
      commit,
      name,
      branch: ref.startsWith('refs/remotes/') ? name.slice(`${remote ?? ''}/`.length) : name,
    };
  }
  return undefined;
}

/** What the team agreed on, which neither a feature branch nor an unsaved edit can change. */
export async function defaultBranchSettings(
  repository: Repository,
  git: GitConfig,
): Promise<Settings> {
  const branch = await defaultBranch(repository, git);
  return branch ? settingsAt(repository, branch.commit, branch.name) : {};
}

export async function settingsAt(
  repository: Repository,
  commit: string,
  label: string,
): Promise<Settings> {
  for (const name of PROJECT_FILES) {
    const text = await rootFileAt(repository, commit, name);
    if (text === undefined) continue;
    const { parseSettings } = await import('./settings-file.js');
    return parseSettings(text, `${name} on ${label}`).settings;
  }
  return {};
}

export async function rootFileAt(repository: Repository, commit: string, name: string) {
  // A partial clone may lack the tree, which then reads as empty.
  const present = await repository.objects.readTree(commit);
  if (present.length > 0 && !present.some((entry) => entry.name === name)) return undefined;
  // Unlike our own reader, this fetches the file in a partial clone.
  const file = await tryGit(repository.directory, ['cat-file', 'blob', `${commit}:${name}`]);
  return file.status === 0 ? file.stdout : undefined;
}
