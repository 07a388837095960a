import { once } from 'node:events';
import { closeSync, createWriteStream, openSync, readSync, renameSync, statSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { GitError } from './errors.js';
import { TEMPORARY_SUFFIX } from './private-files.js';
import type { Repository } from './repository.js';
import { spawnGit } from './run.js';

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
  renameSync(temporary, path);
}
