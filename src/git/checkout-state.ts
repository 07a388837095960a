import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { git, splitOutput, tryGit } from './run.js';

export interface CheckoutState {
  /** Undefined when HEAD is detached. */
  branch: string | undefined;
  hasCommit: boolean;
  /** As of the last fetch. */
  behind: number;
  changed: string[];
  conflicted: string[];
  /** The git command that was begun and not finished. */
  unfinished: string | undefined;
}

const FILES_OF = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  BISECT_LOG: 'bisect',
};
/** With reftable these are no files. */
const REFS_OF = { CHERRY_PICK_HEAD: 'cherry-pick', REVERT_HEAD: 'revert' };
/** How many fields come before the path, by the kind of entry. */
const FIELDS = { '1': 8, u: 10, '?': 1 };

export async function checkoutState(workTree: string): Promise<CheckoutState> {
  const flags = ['--porcelain=v2', '--branch', '--no-renames', '--untracked-files=normal', '-z'];
  const entries = splitOutput(await git(workTree, ['status', ...flags]), '\0').map((entry) =>
    entry.split(' '),
  );
  const header = (name: string) =>
    entries.find(([kind, key]) => kind === '#' && key === `branch.${name}`)?.at(-1);
  const paths = (kind: keyof typeof FIELDS) =>
    entries
      .filter(([first]) => first === kind)
      .map((fields) => fields.slice(FIELDS[kind]).join(' '));
  return {
    branch: header('head') === '(detached)' ? undefined : header('head'),
    hasCommit: header('oid') !== '(initial)',
    behind: Math.abs(Number(header('ab') ?? 0)),
    changed: [...paths('1'), ...paths('?')],
    conflicted: paths('u'),
    unfinished: await unfinishedCommand(workTree),
  };
}

async function unfinishedCommand(workTree: string): Promise<string | undefined> {
  const gitDir = (await git(workTree, ['rev-parse', '--absolute-git-dir'])).replace(/\n$/, '');
  const byFile = Object.entries(FILES_OF).find(([name]) => existsSync(join(gitDir, name)));
  if (byFile) return byFile[1];
  for (const [ref, command] of Object.entries(REFS_OF)) {
    if ((await tryGit(workTree, ['rev-parse', '--quiet', '--verify', ref])).status === 0)
      return command;
  }
  return undefined;
}
