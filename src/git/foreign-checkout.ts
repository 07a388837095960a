/** Reads a checkout that is not ours, wherever its git runs. Nothing in it is changed. */
import { text } from 'node:stream/consumers';
import { ProgramFailed } from '../base/child-output.js';
import { BackstoryError } from '../base/errors.js';
import { splitOutput } from './run.js';

/** Runs git at the checkout's root, with an index that may be written to. */
export type RunGit = (args: readonly string[], input?: string) => AsyncIterable<Buffer>;

export interface Change {
  path: string;
  isNew: boolean;
}

interface ListedChange extends Change {
  /** The base's mode and object id. */
  before: string;
}

/** Whatever the checkout's settings say, and without starting git in its submodules. */
const PLAIN_DIFF = [
  ...['diff', '--no-color', '--no-ext-diff', '--no-textconv', '--no-renames'],
  ...['--ignore-submodules=all', '--src-prefix=a/', '--dst-prefix=b/'],
];

export class ForeignCheckout {
  constructor(private readonly run: RunGit) {}

  async history(): Promise<{ head?: string; branch?: string; firstCommits: string[] }> {
    const [head] = await this.lines(['rev-parse', '--quiet', '--verify', 'HEAD']).catch(ifUnset);
    const [branch] = await this.lines(['symbolic-ref', '--quiet', '--short', 'HEAD']).catch(
      ifUnset,
    );
    const firstCommits = head ? await this.lines(['rev-list', '--max-parents=0', head, '--']) : [];
    return { head, branch, firstCommits };
  }

  /** Object ids by full ref name. */
  async refs(namespace: string): Promise<Map<string, string>> {
    const format = '--format=%(refname) %(objectname)';
    const listing = await this.lines(['for-each-ref', format, `${namespace}/`]);
    return new Map(listing.map((line) => line.split(' ') as [string, string]));
  }

  setting(name: string): Promise<string[]> {
    return this.lines(['config', '--get-all', name]).catch(ifUnset);
  }

  bundle(namespace: string): AsyncIterable<Buffer> {
    return this.run(['bundle', 'create', '--quiet', '-', `--glob=${namespace}/*`]);
  }

  /**
   * The patch from `head` to the work tree, with the untracked files that git does not ignore.
   * `nested` are the repositories within it, whose files are in no patch.
   */
  async uncommitted(head: string | undefined, isWithheld: (change: Change) => boolean) {
    const base = head ?? (await this.emptyObject('tree'));
    const untracked = await this.lines(['ls-files', '-z', '--others', '--exclude-standard'], '\0');
    const nested = untracked.filter((path) => path.endsWith('/'));
    const added = untracked.filter((path) => !path.endsWith('/'));
    const unread = added.filter((path) => isWithheld({ path, isNew: true }));
    await this.pretendAdded(added.filter((path) => !unread.includes(path)));

    const changes = await this.changesSince(base);
    const excluded = changes.filter(isWithheld);
    if (excluded.length > 0) {
      await this.pretendUnchanged(excluded);
      const [left] = (await this.changesSince(base)).filter(isWithheld);
      if (left) throw new BackstoryError(`${left.path} cannot be kept out of the patch.`);
    }
    const isEmpty = changes.length === excluded.length;
    return {
      patch: isEmpty ? undefined : this.run([...PLAIN_DIFF, '--binary', base, '--']),
      withheld: [...unread, ...excluded.map(({ path }) => path)],
      nested: [...nested, ...(await this.submodules())],
    };
  }

  private async changesSince(base: string): Promise<ListedChange[]> {
    const listing = await text(this.run([...PLAIN_DIFF, '--raw', '--no-abbrev', '-z', base, '--']));
    return Array.from(
      listing.matchAll(/:(\d+) \d+ (\w+) \w+ (\w+)\0([^\0]+)\0/g),
      ([, mode = '', oid = '', status, path = '']) => {
        return { path, isNew: status === 'A', before: `${mode} ${oid}` };
      },
    );
  }

  /** `git diff` takes paths to leave out only as arguments, of which there may be too many. */
  private async pretendUnchanged(changes: readonly ListedChange[]): Promise<void> {
    const update = ['update-index', '--no-split-index', '-z'];
    // The mode of a new file is 0, which takes it out of the index.
    const entries = changes.map(({ before, path }) => `${before}\t${path}\0`);
    await text(this.run([...update, '--index-info'], entries.join('')));
    const kept = changes.filter(({ isNew }) => !isNew).map(({ path }) => `${path}\0`);
    await text(this.run([...update, '--assume-unchanged', '--stdin'], kept.join('')));
  }

  private async submodules(): Promise<string[]> {
    const entries = await this.lines(['ls-files', '-z', '--stage'], '\0');
    return entries.flatMap((entry) => /^160000 [^\t]+\t(.*)$/s.exec(entry)?.[1] ?? []);
  }

  /** `git add` would write objects, and run git in submodules. */
  private async pretendAdded(paths: readonly string[]): Promise<void> {
    if (paths.length === 0) return;
    const oid = await this.emptyObject('blob');
    const entries = paths.map((path) => `100644 ${oid}\t${path}\0`).join('');
    await text(this.run(['update-index', '--no-split-index', '-z', '--index-info'], entries));
  }

  private async emptyObject(type: 'blob' | 'tree'): Promise<string> {
    return (await text(this.run(['hash-object', '-t', type, '--stdin']))).trim();
  }

  private async lines(args: readonly string[], separator = '\n'): Promise<string[]> {
    return splitOutput(await text(this.run(args)), separator);
  }
}

function ifUnset(error: unknown): string[] {
  if (error instanceof ProgramFailed && error.status === 1) return [];
  throw error;
}
