import { once } from 'node:events';
import {
  closeSync,
  createWriteStream,
  existsSync,
  openSync,
  readFileSync,
  readSync,
  statSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { BackstoryError, GitError } from '../base/errors.js';
import { renameOver, TEMPORARY_SUFFIX } from '../base/private-files.js';
import { DURABLE_WRITES } from './fast-import.js';
import type { Repository } from './repository.js';
import { spawnGit, tryGit } from './run.js';

const SIGNATURE = /^# v[23] git bundle\n/;
const SHA256_LENGTH = 64;

export function isBundle(path: string): boolean {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  const start = Buffer.alloc(32);
  const file = openSync(path, 'r');
  readSync(file, start);
  closeSync(file);
  return SIGNATURE.test(start.toString());
}

/** Whether its objects were sound, and are now here. Before 2.46, git's fetch does not check them. */
export async function unpackBundle(repository: Repository, path: string): Promise<boolean> {
  const bundle = readFileSync(path);
  const input = [bundle.subarray(bundle.indexOf('\n\n') + 2)];
  const args = ['index-pack', '--stdin', '--fix-thin', '--strict'];
  return (await tryGit(repository.directory, args, { config: DURABLE_WRITES, input })).status === 0;
}

/** Throws unless a bundle can go there with nothing lost. An empty file, as from mktemp, will do. */
export function checkBundlePath(path: string): void {
  if (!existsSync(dirname(path))) {
    throw new BackstoryError(`${dirname(path)} does not exist.`, 'Choose another place.');
  }
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || (stats.isFile() && stats.size === 0) || isBundle(path)) return;
  throw new BackstoryError(`${path} exists, and is not a bundle.`, 'Choose another name.');
}

/** `git bundle create` takes only refs that exist, and a folded session has none. */
export async function writeBundle(
  repository: Repository,
  path: string,
  refs: ReadonlyMap<string, string>,
): Promise<void> {
  const oids = [...refs.values()];
  const header = [
    oids[0]?.length === SHA256_LENGTH
      ? '# v3 git bundle\n@object-format=sha256'
      : '# v2 git bundle',
    ...[...refs].map(([ref, oid]) => `${oid} ${ref}`),
  ];
  const temporary = path + TEMPORARY_SUFFIX;
  const file = createWriteStream(temporary, { mode: 0o600 });
  await once(file, 'open');
  file.write(`${header.join('\n')}\n\n`);

  const packer = spawnGit(repository.directory, ['pack-objects', '--quiet', '--revs', '--stdout']);
  let complaint = '';
  packer.stderr.on('data', (chunk: Buffer) => (complaint += chunk.toString()));
  packer.stdin.end(oids.map((oid) => `${oid}\n`).join(''));
  await Promise.all([pipeline(packer.stdout, file), once(packer, 'close')]);
  if (packer.exitCode !== 0) throw new GitError('pack-objects', complaint);
  renameOver(temporary, path);
}
