import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream, createWriteStream } from 'node:fs';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { GitError } from '../base/errors.js';
import type { Repository } from './repository.js';
import { git, spawnGit, splitOutput } from './run.js';

const SHA1_LENGTH = 40;

/** Copies a blob of any size to the end of a private file. */
export async function appendBlob(repository: Repository, oid: string, path: string) {
  const child = spawnGit(repository.directory, ['cat-file', 'blob', oid]);
  const [complaint] = await Promise.all([
    text(child.stderr),
    pipeline(child.stdout, createWriteStream(path, { flags: 'a', mode: 0o600 })),
    once(child, 'close'),
  ]);
  if (child.exitCode !== 0) throw new GitError('cat-file', complaint);
}

/** By id. A blob that is not here has the size 0. */
export async function blobSizes(repository: Repository, oids: readonly string[]) {
  const input = oids.map((oid) => `${oid}\n`).join('');
  const args = ['cat-file', '--batch-check=%(objectsize)'];
  const sizes = splitOutput(await git(repository.directory, args, { input }));
  return new Map(oids.map((oid, position) => [oid, Number(sizes[position]) || 0]));
}

/** Whether a file starts with a blob's content, which need not be read to tell. */
export async function startsWithBlob(path: string, oid: string, size: number): Promise<boolean> {
  if (size === 0) return false;
  const hash = createHash(oid.length === SHA1_LENGTH ? 'sha1' : 'sha256').update(`blob ${size}\0`);
  for await (const bytes of createReadStream(path, { end: size - 1 })) hash.update(bytes as Buffer);
  return hash.digest('hex') === oid;
}

/** `Name <email>` of the first commit that wrote below a path. */
export async function firstAuthorOf(repository: Repository, tip: string, path: string) {
  const args = ['rev-list', '--no-commit-header', '--format=%an <%ae>', tip, '--'];
  return splitOutput(await git(repository.directory, [...args, `:(literal)${path}`])).at(-1);
}
