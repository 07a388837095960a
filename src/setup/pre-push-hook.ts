import { chmodSync, existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { access, constants } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { listIfPresent, readIfPresent, unlessMissing } from '../git/private-files.js';
import type { GitConfig, Repository } from '../git/repository.js';
import { applyChange, isLink } from './user-files.js';

export type HookSetup =
  | { action: 'installed' | 'chained' | 'unchanged'; path: string }
  /** Something else owns the hooks. `lines` go in `place`. */
  | { action: 'manual'; owner: string; place: string; lines: string[] };

const MARK = '# Installed by "backstory share", and removed by "backstory share --off".';
const EARLIER_HOOK = 'pre-push.before-backstory';

/** Node starts only in the background, and late, so that the push does not share a core with it. */
const SCRIPT = `#!/bin/sh
${MARK}
updates=$(cat)
feed() { [ -z "$updates" ] || printf '%s\\n' "$updates"; }
earlier="\${0%/*}/${EARLIER_HOOK}"
if [ -x "$earlier" ]; then feed | "$earlier" "$@" || exit; fi
command -v backstory >/dev/null || exit 0
push=$(tr '\\0' ' ' 2>/dev/null </proc/$PPID/cmdline || ps -o args= -p $PPID 2>/dev/null)
(sleep 0.2; feed | BACKSTORY_PUSH="$PPID $push" backstory pre-push "$@") </dev/null >/dev/null 2>&1 &
exit 0
`;

const COMMAND = 'command -v backstory >/dev/null && backstory pre-push "$@" || true';
const WITHOUT_ARGUMENTS = COMMAND.replace(' "$@"', '');
/** A script's last line gives its status, so this must not hide the failure of the one before. */
const LINE = `[ $? = 0 ] && { ${COMMAND}; }`;
const AS_LAST_LINE = ', as its last line';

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

/** A hook that was there before is kept beside ours, which runs it first with the same input. */
export function installPrePushHook(repository: Repository, git: GitConfig): HookSetup {
  const { folder, path, earlier } = placesOf(repository);
  const current = scriptAt(path);
  const isOurs = current?.includes(MARK) ?? false;
  const manual =
    foreignHooksPath(repository, git) ?? (isOurs ? undefined : managerOf(repository, folder));
  if (manual) return { action: 'manual', ...manual };
  if (current === SCRIPT) return { action: 'unchanged', path };

  const chains = !isOurs && (existsSync(path) || isLink(path));
  // A hook that goes by its own name would stop working under another.
  if (chains && (existsSync(earlier) || /basename|\$\{0##/.test(current ?? ''))) {
    return {
      action: 'manual',
      owner: 'an existing hook',
      place: path + AS_LAST_LINE,
      lines: [LINE],
    };
  }
  if (chains) renameSync(path, earlier);
  applyChange({ path, before: isOurs ? current : undefined, after: SCRIPT });
  chmodSync(path, 0o755);
  return { action: chains ? 'chained' : 'installed', path };
}

/** Whether git has a pre-push hook, and that or its manager's settings run Backstory. */
export async function hasPrePushHook(repository: Repository, git: GitConfig): Promise<boolean> {
  const { directory } = repository;
  const folder = hooksPathOf(git)?.replace(/^~(?=\/)/, homedir()) ?? placesOf(repository).folder;
  const hook = resolve(directory, folder, 'pre-push');
  const isExecutable = await access(hook, constants.X_OK).then(
    () => true,
    () => false,
  );
  const settings = MANAGERS.flatMap(({ files }) => files).concat('.husky/pre-push');
  const paths = [hook, ...settings.map((name) => join(directory, name))];
  return isExecutable && paths.some((path) => scriptAt(path)?.includes('backstory pre-push'));
}

/** Puts back what was there before. */
export function removePrePushHook(repository: Repository): void {
  const { path, earlier } = placesOf(repository);
  if (!scriptAt(path)?.includes(MARK)) return;
  if (existsSync(earlier) || isLink(earlier)) renameSync(earlier, path);
  else rmSync(path);
}

function placesOf({ commonDir }: Repository) {
  const folder = join(commonDir, 'hooks');
  return { folder, path: join(folder, 'pre-push'), earlier: join(folder, EARLIER_HOOK) };
}

function scriptAt(path: string): string | undefined {
  return unlessMissing(() => statSync(path))?.isFile() ? readIfPresent(path) : undefined;
}

/** The last value is the one with which Backstory switches hooks off for its own commands. */
function hooksPathOf(git: GitConfig): string | undefined {
  return git.get('core.hookspath')?.at(-2);
}

/** Such a folder is committed, or serves other repositories too. */
function foreignHooksPath(repository: Repository, git: GitConfig) {
  const hooksPath = hooksPathOf(git);
  if (!hooksPath || resolve(repository.directory, hooksPath) === placesOf(repository).folder) {
    return undefined;
  }
  const manager = MANAGERS.find(({ signature }) => signature.test(hooksPath));
  if (manager) return instructionsOf(manager);
  return {
    owner: 'core.hooksPath',
    place: join(hooksPath, 'pre-push') + AS_LAST_LINE,
    lines: [LINE],
  };
}

function managerOf({ directory }: Repository, folder: string) {
  const scripts = listIfPresent(folder)
    .filter((name) => !name.endsWith('.sample'))
    .map((name) => scriptAt(join(folder, name)) ?? '');
  const manager = MANAGERS.find(
    ({ files, signature }) =>
      files.some((name) => existsSync(join(directory, name))) ||
      scripts.some((script) => signature.test(script)),
  );
  return manager && instructionsOf(manager);
}

function instructionsOf({ owner, place, lines }: (typeof MANAGERS)[number]) {
  return { owner, place, lines };
}
