/** Keeps local settings out of commits through `info/exclude`, which is itself never committed. */
import { join, relative } from 'node:path';
import type { Checkout } from '../agents/hook-setup.js';
import { readUserFile, type UserFileChange } from '../base/user-files.js';
import { IgnoreChecker } from '../git/ignore.js';
import type { Repository } from '../git/repository.js';
import { tryGit } from '../git/run.js';
import type { InitNote } from './init-note.js';

const HEADING = '# Added by backstory init --local';

export class GitExclude {
  readonly path: string;

  constructor(
    repository: Repository,
    private readonly checkout: Checkout,
  ) {
    this.path = join(repository.commonDir, 'info', 'exclude');
  }

  /** False for a file that is tracked, whatever the patterns say. */
  async isIgnored(file: string): Promise<boolean> {
    const { root, name } = this.locate(file);
    const checker = new IgnoreChecker(root);
    return checker.isIgnored(name).finally(() => checker.close());
  }

  async isTracked(file: string): Promise<boolean> {
    const { root, name } = this.locate(file);
    return (await tryGit(root, ['ls-files', '--error-unmatch', '--', name])).status === 0;
  }

  adding(files: readonly string[]): UserFileChange {
    const before = readUserFile(this.path, this.path);
    let after = before;
    for (const lines of files.map((file) => this.linesFor(file))) {
      const text = after ?? '';
      if (text.includes(lines)) continue;
      // A missing final newline stays missing, so that removing the lines restores the file.
      after = text === '' || text.endsWith('\n') ? `${text}${lines}\n` : `${text}\n${lines}`;
    }
    return { path: this.path, before, after };
  }

  removing(files: readonly string[], note: InitNote): UserFileChange {
    const before = readUserFile(this.path, this.path);
    let after = before;
    for (const lines of files.map((file) => this.linesFor(file))) {
      after = after?.endsWith(`\n${lines}`)
        ? after.slice(0, -lines.length - 1)
        : after?.replace(`${lines}\n`, '');
    }
    if (after === '' && before !== '') after = note.about(this.path).text;
    return { path: this.path, before, after };
  }

  private linesFor(file: string): string {
    return `${HEADING}\n/${this.locate(file).name}`;
  }

  private locate(file: string): { root: string; name: string } {
    const { workTree, mainWorkTree } = this.checkout;
    const root = relative(workTree, file).startsWith('..') ? mainWorkTree : workTree;
    return { root, name: relative(root, file).replaceAll('\\', '/') };
  }
}
