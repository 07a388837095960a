import { join } from 'node:path';
import { BackstoryError, UsageError } from '../../base/errors.js';
import { readIfPresent } from '../../base/private-files.js';
import { applyChange, readUserFile } from '../../base/user-files.js';
import type { Repository } from '../../git/repository.js';
import { tryGit } from '../../git/run.js';
import { actionOf, type FileReport } from '../report.js';
import { githubWorkflow } from './github.js';
import { gitlabJob, gitlabNextStep } from './gitlab.js';
import { pinSource, sourceText, type InstallSource } from './install-source.js';
import { asWritten, isAsWritten, isOurs, marked, sourceOf } from './marks.js';

export interface WorkflowOptions {
  /** Keep one comment on the pull request up to date. */
  comment?: boolean;
  /** A git URL with a commit, or a tarball. By default, the source that the workflow has. */
  installFrom?: string;
  dryRun?: boolean;
}

export interface WorkflowReport {
  path: string;
  action: FileReport['action'];
  nextStep: string;
  /** The pinned source. Null when none is known, and the job installs nothing. */
  installsFrom: string | null;
}

const SYSTEMS = {
  github: {
    path: '.github/workflows/backstory.yml',
    text: githubWorkflow,
    nextStep: () => 'Commit it.',
  },
  gitlab: { path: '.gitlab/backstory.yml', text: gitlabJob, nextStep: gitlabNextStep },
};

/** Outside a comment, a package manager is given our package's bare name, with or without a version. */
const REGISTRY_INSTALL =
  /^[^#\n]*\b(?:npm|npx|pnpm|pnpx|yarn|bun|bunx)\b[^#\n]*[\s'"=]git-backstory(?:@(?!\S*[:/])|[\s'");]|$)/m;

/** A file that the user has made their own is left alone. */
export async function writeWorkflow(
  repository: Repository,
  system: string,
  { comment = false, installFrom, dryRun }: WorkflowOptions,
): Promise<{ workflow: WorkflowReport; warnings: string[] }> {
  const name = system.trim().toLowerCase();
  if (name !== 'github' && name !== 'gitlab')
    throw new UsageError(`There is no CI system "${system}".`, 'Choose from: github, gitlab.');
  const { path, text, nextStep } = SYSTEMS[name];
  const workTree = repository.requireWorkTree();
  const before = readUserFile(join(workTree, path), path);
  if (before !== undefined && !isOurs(before)) {
    throw new BackstoryError(
      `${path} exists, and is not Backstory's.`,
      'Remove or rename it first. Nothing was changed.',
    );
  }
  const source =
    installFrom === undefined
      ? sourceOf(before ?? '')
      : await pinSource(installFrom, { cwd: repository.cwd, workTree });
  const fresh = marked(text(source, comment, workTree), source);
  const after = before !== undefined && asWritten(before) === fresh ? before : fresh;
  if (!dryRun) applyChange({ path: join(workTree, path), before, after });
  const workflow = {
    path,
    action: actionOf({ path, before, after }),
    nextStep: nextStep(comment, workTree),
    installsFrom: source ? sourceText(source) : null,
  };
  const noSource = `The job installs and reviews nothing, and passes, since no source for Backstory is known. ${nameSource(name, comment)}`;
  return { workflow, warnings: source ? await obstaclesTo(source, workTree) : [noSource] };
}

/** Returns the paths of those that were still as written. */
export function removeWorkflows(workTree: string, dryRun: boolean): string[] {
  return Object.values(SYSTEMS).flatMap(({ path }) => {
    const before = readUserFile(join(workTree, path), path);
    if (before === undefined || !isAsWritten(before)) return [];
    if (!dryRun) applyChange({ path: join(workTree, path), before, after: undefined });
    return path;
  });
}

/** The checkout's workflows that still ask a registry for our name, as the first release's did. */
export function workflowsInstallingFromRegistry(workTree: string) {
  return Object.entries(SYSTEMS).flatMap(([name, { path }]) => {
    const text = readIfPresent(join(workTree, path)) ?? '';
    if (!REGISTRY_INSTALL.test(text)) return [];
    return {
      path,
      message: `${path} installs a package from npm that is not Backstory's. Whoever takes that name runs code in your CI.`,
      fix: `${isOurs(text) ? '' : 'Remove the file. '}${nameSource(name, text.includes('--markdown-file'))}`,
    };
  });
}

function nameSource(system: string, comment: boolean): string {
  return `Run: backstory init --ci ${system}${comment ? ' --comment' : ''} --install-from <git URL#commit, or tarball>`;
}

/** Why a runner may be unable to get it. */
async function obstaclesTo({ kind, place }: InstallSource, workTree: string): Promise<string[]> {
  if (kind === 'file') {
    const listed = await tryGit(workTree, ['ls-files', '--', `:(literal)${place}`]);
    const add = `The job needs ${place}, which git does not track. Run: git add --force '${place}'`;
    return listed.stdout === '' ? [add] : [];
  }
  if (place.startsWith('file:')) return [`Only a runner that has ${place} can install from it.`];
  const needsKey = !/^(?:https?|git):/.test(place);
  return needsKey ? [`The runner needs an SSH key for ${place}. An https URL needs none.`] : [];
}
