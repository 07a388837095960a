import { existsSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { BackstoryError, GitError } from '../base/errors.js';
import { CatFile } from './cat-file.js';
import { clearAbandonedLocks, tryLockingGit } from './locks.js';
import { collectionStamp } from './pruning.js';
import { git, splitOutput, tryGit } from './run.js';

/** Git's settings by lower-case name; a name may be given many values. */
export type GitConfig = ReadonlyMap<string, readonly string[]>;

export class Repository {
  readonly objects: CatFile;
  /** Tells whether a gc has run since, which may have taken what was written or fetched. */
  readonly collectionsAtOpen: string;

  private constructor(
    /** Where the caller stands; relative paths start here. */
    readonly cwd: string,
    /** The git directory that all of the repository's worktrees share. */
    readonly commonDir: string,
    /** Undefined in a bare repository. */
    readonly workTree: string | undefined,
  ) {
    this.objects = new CatFile(this.directory);
    this.collectionsAtOpen = collectionStamp(commonDir);
  }

  static async open(directory: string): Promise<Repository> {
    if (!existsSync(directory)) {
      throw new BackstoryError(`${directory} does not exist.`, 'Check the path given to -C.');
    }
    const cwd = realpathSync.native(directory);
    // In a bare repository git prints the first answer and then fails on the second.
    const found = await tryGit(cwd, ['rev-parse', '--git-common-dir', '--show-toplevel']);
    const [commonDir, workTree] = splitOutput(found.stdout);
    if (commonDir) {
      const realWorkTree = workTree && realpathSync.native(workTree);
      const realCommonDir = realpathSync.native(resolve(cwd, commonDir));
      const repository = new Repository(cwd, realCommonDir, realWorkTree);
      await clearAbandonedLocks(repository);
      return repository;
    }
    if (found.stderr.includes('not a git repository')) {
      throw new BackstoryError(
        `${cwd} is not inside a git repository.`,
        'Run this in a repository, or name one with -C <dir>.',
      );
    }
    throw new BackstoryError(`git cannot open ${cwd}: ${found.stderr.trim()}`);
  }

  /** Where git commands for this repository run. */
  get directory(): string {
    return this.workTree ?? this.commonDir;
  }

  /** A path in our own folder of the git directory. */
  privatePath(...segments: string[]): string {
    return join(this.commonDir, 'backstory', ...segments);
  }

  requireWorkTree(): string {
    if (this.workTree) return this.workTree;
    throw new BackstoryError(`${this.cwd} is not in a work tree.`, 'Run this inside a checkout.');
  }

  /** The root of every checkout of this repository. */
  async workTrees(): Promise<string[]> {
    const listing = await git(this.directory, ['worktree', 'list', '--porcelain', '-z']);
    const listed = splitOutput(listing, '\0\0')
      .map((block) => block.split('\0'))
      .filter((fields) => !fields.includes('bare'))
      .map(([first = '']) => resolve(first.slice('worktree '.length)))
      // For a submodule, git lists its git directory in place of its checkout.
      .filter((path) => path !== this.commonDir);
    return [...new Set(this.workTree ? [this.workTree, ...listed] : listed)];
  }

  async config(): Promise<GitConfig> {
    const config = new Map<string, string[]>();
    for (const entry of splitOutput(await git(this.directory, ['config', '--list', '-z']), '\0')) {
      const [name = '', ...lines] = entry.split('\n');
      const value = lines.length > 0 ? lines.join('\n') : 'true';
      config.set(name, [...(config.get(name) ?? []), value]);
    }
    return config;
  }

  /** Sets a name in this clone's own config to these values, or with none unsets it. */
  async setConfig(name: string, ...values: string[]): Promise<void> {
    const [first, ...others] = values;
    if (first === undefined) await this.editConfig('--unset-all', name);
    else await this.editConfig('--replace-all', name, first);
    for (const value of others) await this.editConfig('--add', name, value);
  }

  /** Runs `git config` on this clone's own file. Unsetting what is not set is no failure. */
  async editConfig(...args: string[]): Promise<void> {
    const NOT_SET = 5;
    const command = ['config', '--local', ...args];
    const { status, stderr } = await tryLockingGit(this, command, ['config.lock']);
    if (status !== 0 && status !== NOT_SET) throw new GitError('config', stderr);
  }

  close(): void {
    this.objects.close();
  }
}
