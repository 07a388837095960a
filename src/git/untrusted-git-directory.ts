/**
 * Git runs what a repository's configuration names. So a checkout that we do not trust is read
 * through a git directory of our own, which has copies of its refs and borrows its objects.
 */
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve, sep } from 'node:path';
import { text } from 'node:stream/consumers';
import { outputOf } from '../base/child-output.js';
import { BackstoryError } from '../base/errors.js';
import type { RunGit } from './foreign-checkout.js';
import { git, spawnGit, splitOutput, tryGit } from './run.js';

const OF_REPOSITORY = ['refs', 'packed-refs', 'reftable', 'shallow', 'info/exclude'];
const FORMAT = ['extensions.objectformat', 'extensions.refstorage'];
/** Git for Windows knows this name too, and rejects the system's own. */
const NO_FILE = '/dev/null';
const ISOLATED = { GIT_CONFIG_GLOBAL: NO_FILE, GIT_CONFIG_NOSYSTEM: '1' };

export interface Borrowing {
  /** Real paths of the folders that its git files may lie in. */
  allowed: readonly string[];
  /** Settings that are only data, and are carried over. */
  settings: readonly string[];
}

export async function openUntrusted(workTree: string, { allowed, settings }: Borrowing) {
  const scratch = fs.mkdtempSync(join(tmpdir(), 'backstory-pull-'));
  const close = () => fs.rmSync(scratch, { recursive: true, force: true });
  try {
    const { own, common } = gitDirectoriesOf(workTree, allowed);
    checkObjects(join(common, 'objects'), allowed);
    fs.mkdirSync(join(scratch, 'refs'));
    fs.mkdirSync(join(scratch, 'objects', 'info'), { recursive: true });
    fs.writeFileSync(join(scratch, 'objects/info/alternates'), `${join(common, 'objects')}\n`);
    copyPlain(join(own, 'HEAD'), join(scratch, 'HEAD'));
    for (const name of OF_REPOSITORY) copyPlain(join(common, name), join(scratch, name));
    await copySettings(join(common, 'config'), scratch, [...FORMAT, ...settings]);

    const env = { ...ISOLATED, GIT_DIR: scratch, GIT_WORK_TREE: workTree };
    const run: RunGit = (args, input) =>
      outputOf('git', () => spawnGit(workTree, args, { env }), input);
    // Its own index could name any path on this machine.
    const head = await tryGit(workTree, ['rev-parse', '--quiet', '--verify', 'HEAD'], { env });
    if (head.status === 0) await text(run(['read-tree', 'HEAD']));
    return { run, commonDir: common, close };
  } catch (error) {
    close();
    throw error;
  }
}

function gitDirectoriesOf(workTree: string, allowed: readonly string[]) {
  const dotGit = join(workTree, '.git');
  const pointer = plainText(dotGit)?.replace('gitdir:', '').trim();
  const own = inside(allowed, resolve(workTree, pointer ?? dotGit));
  const common = inside(allowed, resolve(own, plainText(join(own, 'commondir'))?.trim() ?? '.'));
  return { own, common };
}

/** Git follows links and alternates, also into another repository on this machine. */
function checkObjects(folder: string, allowed: readonly string[], seen = new Set<string>()): void {
  const objects = inside(allowed, folder);
  if (seen.has(objects)) return;
  seen.add(objects);
  if (!isPlainThroughout(objects)) {
    throw new BackstoryError(`${objects} holds a link or a special file`);
  }
  for (const line of splitOutput(plainText(join(objects, 'info', 'alternates')) ?? '')) {
    if (line.startsWith('"')) throw new BackstoryError(`${objects} has an unreadable alternate`);
    if (!line.startsWith('#')) checkObjects(resolve(objects, line), allowed, seen);
  }
}

function isPlainThroughout(folder: string): boolean {
  return fs
    .readdirSync(folder, { withFileTypes: true })
    .every(
      (each) => each.isFile() || (each.isDirectory() && isPlainThroughout(join(folder, each.name))),
    );
}

function inside(allowed: readonly string[], path: string): string {
  const real = fs.existsSync(path) ? fs.realpathSync.native(path) : '';
  if (allowed.some((root) => join(real, sep).startsWith(join(root, sep))) && real) return real;
  throw new BackstoryError(`its git files lead to ${path}, which is not in the sandbox`);
}

/** Undefined where the path passes through a link. */
function plainStats(path: string): fs.Stats | undefined {
  const isDirect = fs.existsSync(path) && fs.realpathSync.native(path) === path;
  return isDirect ? fs.lstatSync(path) : undefined;
}

function plainText(path: string): string | undefined {
  return plainStats(path)?.isFile() ? fs.readFileSync(path, 'utf8') : undefined;
}

function copyPlain(from: string, to: string): void {
  const stats = plainStats(from);
  if (stats?.isDirectory()) {
    for (const name of fs.readdirSync(from)) copyPlain(join(from, name), join(to, name));
  } else if (stats?.isFile()) {
    fs.mkdirSync(dirname(to), { recursive: true });
    fs.copyFileSync(from, to);
  }
}

async function copySettings(from: string, gitDirectory: string, names: readonly string[]) {
  const options = { env: { ...ISOLATED, GIT_DIR: NO_FILE } };
  const add = (name: string, value: string) =>
    git(gitDirectory, ['config', '--file', 'config', '--add', '--', name, value], options);
  await add('core.repositoryformatversion', '1');
  if (!plainStats(from)?.isFile()) return;
  const listing = ['config', '--file', from, '--no-includes', '--list', '-z'];
  for (const entry of splitOutput(await git(gitDirectory, listing, options), '\0')) {
    const [name = '', value = ''] = entry.split('\n');
    if (names.includes(name)) await add(name, value);
  }
}
