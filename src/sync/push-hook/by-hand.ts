/** Where no hook of ours can go, the user adds a line to a pre-push hook of their own. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { REACH_LAUNCHERS } from '../../config/launchers.js';
import type { GitConfig, Repository } from '../../git/repository.js';
import { hooksFolder, hooksPathOf, isExecutable, scriptAt } from './folders.js';

export interface Instructions {
  owner: string;
  place: string;
  lines: string[];
}

const COMMAND = `${REACH_LAUNCHERS}; command -v backstory >/dev/null && backstory pre-push "$@" || true`;
const WITHOUT_ARGUMENTS = COMMAND.replace(' "$@"', '');
/** A script's last line gives its status, so this must not hide the failure of the one before. */
const LINE = `[ $? = 0 ] && { ${COMMAND}; }`;
const AS_LAST_LINE = ', as its last line';
/** Not in a comment. */
const RUNS_US = /^[^#\n]*backstory pre-push/m;

const MANAGERS = [
  {
    owner: 'husky',
    files: ['.husky'],
    signature: /husky/,
    place: `.husky/pre-push${AS_LAST_LINE}`,
    lines: [LINE],
  },
  {
    owner: 'lefthook',
    files: ['lefthook.yml', '.lefthook.yml', 'lefthook.yaml', '.lefthook.yaml', 'lefthook.toml'],
    signature: /lefthook/i,
    place: 'lefthook.yml',
    lines: ['pre-push:', '  commands:', '    backstory:', `      run: ${WITHOUT_ARGUMENTS}`],
  },
  {
    owner: 'pre-commit',
    files: ['.pre-commit-config.yaml'],
    signature: /pre-commit\.com/,
    place: '.pre-commit-config.yaml under "repos:", and run "pre-commit install -t pre-push"',
    lines: [
      '- repo: local',
      '  hooks:',
      '    - id: backstory',
      '      name: backstory',
      `      entry: sh -c '${WITHOUT_ARGUMENTS}'`,
      '      language: system',
      '      stages: [pre-push]',
      '      always_run: true',
      '      pass_filenames: false',
    ],
  },
];

/** `obstacle` is what stands in the way, if that is not the hooks folder itself. */
export function instructionsFor(
  repository: Repository,
  git: GitConfig,
  obstacle?: string,
): Instructions {
  const hooksPath = hooksPathOf(git);
  const hook = prePushOf(repository, git);
  const manager = MANAGERS.find(
    ({ files, signature }) =>
      signature.test(`${hooksPath ?? ''} ${scriptAt(hook) ?? ''}`) ||
      (hooksPath === undefined &&
        files.some((name) => existsSync(join(repository.directory, name)))),
  );
  if (manager) return { owner: manager.owner, place: manager.place, lines: manager.lines };
  return {
    owner: obstacle ?? (hooksPath === undefined ? 'a linked folder' : 'core.hooksPath'),
    place: hook + (existsSync(hook) ? AS_LAST_LINE : ', a new file that you make executable'),
    lines: [LINE],
  };
}

/** Git's pre-push hook, if that or its manager's settings run Backstory. */
export function prePushRunningUs(repository: Repository, git: GitConfig): string | undefined {
  const hook = prePushOf(repository, git);
  const script = isExecutable(hook) ? scriptAt(hook) : undefined;
  if (script === undefined) return undefined;
  const settings = MANAGERS.filter(({ signature }) => signature.test(`${hook} ${script}`))
    .flatMap(({ files }) => files.map((name) => (name === '.husky' ? '.husky/pre-push' : name)))
    .map((name) => scriptAt(join(repository.directory, name)) ?? '');
  return [script, ...settings].some((text) => RUNS_US.test(text)) ? hook : undefined;
}

function prePushOf(repository: Repository, git: GitConfig): string {
  return join(hooksFolder(repository, git, repository.directory), 'pre-push');
}
