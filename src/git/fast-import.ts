import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { listIfPresent, readIfPresent } from '../base/private-files.js';
import { outwaitPruning } from './pruning.js';
import type { Repository } from './repository.js';
import { git, splitOutput } from './run.js';

export type FileChange =
  | { path: string; content: string | Buffer }
  | { path: string; oid: string; isTree?: boolean }
  | { path: string; remove: true };

export interface NewCommit {
  /** `Name <email>` */
  author: string;
  time: Date;
  message: string;
  changes: Iterable<FileChange>;
  /** Start from an empty tree instead of the first parent's. */
  replaceTree?: boolean;
  /** Further parents, which add nothing to the tree. */
  merges?: readonly string[];
}

/** Commits that follow each other, the first of them on top of `parents`. */
export interface CommitChain {
  parents: readonly string[];
  commits: readonly NewCommit[];
}

/** fast-import needs a ref to commit on. This one is reset before the end, so is never written. */
const SCRATCH_REF = 'refs/backstory/scratch';

/** Without these, a power cut can leave a ref on an empty object file, which breaks `git fetch`. */
export const DURABLE_WRITES = ['core.fsync=committed', 'core.fsyncMethod=batch'];

/** Git packs even what it then unpacks, and would compress it both times. */
const ALL_LOOSE = ['fastimport.unpackLimit=1000000', 'pack.compression=0'];

const PIPE_CHUNK_BYTES = 256 * 1024;

/**
 * Writes the objects and returns each chain's tip. It moves no ref: fast-import's own check is
 * for fast-forwards, not compare-and-swap, and would revive a ref deleted meanwhile.
 */
export async function writeCommits(
  repository: Repository,
  chains: readonly CommitChain[],
  { asLooseObjects = false } = {},
): Promise<string[]> {
  if (chains.length === 0) return [];
  await outwaitPruning(repository);
  const output = await git(repository.directory, ['fast-import', '--quiet', '--done'], {
    config: [...DURABLE_WRITES, 'core.ignorecase=false', ...(asLooseObjects ? ALL_LOOSE : [])],
    input: inChunks(importStream(chains)),
  });
  return splitOutput(output);
}

export async function writeCommit(
  repository: Repository,
  parents: readonly string[],
  commit: NewCommit,
): Promise<string> {
  const [tip] = await writeCommits(repository, [{ parents, commits: [commit] }]);
  if (!tip) throw new Error('git fast-import named no commit');
  return tip;
}

/** fast-import leaves a report behind when its writer is killed. Removes those that were ours. */
export function removeCrashReports(repository: Repository): void {
  const linked = join(repository.commonDir, 'worktrees');
  const linkedDirectories = listIfPresent(linked).map((name) => join(linked, name));
  for (const directory of [repository.commonDir, ...linkedDirectories]) {
    for (const name of listIfPresent(directory)) {
      const report = join(directory, name);
      if (name.startsWith('fast_import_crash_') && readIfPresent(report)?.includes(SCRATCH_REF)) {
        rmSync(report, { force: true });
      }
    }
  }
}

function* importStream(chains: readonly CommitChain[]): Generator<string | Buffer> {
  for (const { parents, commits } of chains) {
    for (const [position, commit] of commits.entries()) {
      const seconds = Math.max(0, Math.floor(commit.time.getTime() / 1000));
      yield `commit ${SCRATCH_REF}\nmark :1\ncommitter ${identity(commit.author)} ${seconds} +0000\n`;
      yield* data(`${commit.message.replaceAll('\0', '')}\n`);
      if (position === 0) {
        yield* parents.map((oid, index) => `${index === 0 ? 'from' : 'merge'} ${oid}\n`);
      }
      for (const oid of commit.merges ?? []) yield `merge ${oid}\n`;
      if (commit.replaceTree) yield 'deleteall\n';
      for (const change of commit.changes) yield* fileCommand(change);
      yield '\n';
    }
    yield `get-mark :1\nreset ${SCRATCH_REF}\n\n`;
  }
  yield 'done\n';
}

function* fileCommand(change: FileChange): Generator<string | Buffer> {
  const path = `"${change.path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  if ('remove' in change) {
    yield `D ${path}\n`;
  } else if ('oid' in change) {
    yield `M ${change.isTree ? '040000' : '100644'} ${change.oid} ${path}\n`;
  } else {
    yield `M 100644 inline ${path}\n`;
    yield* data(change.content);
  }
}

function* data(content: string | Buffer): Generator<string | Buffer> {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  yield `data ${bytes.length}\n`;
  yield bytes;
  yield '\n';
}

/** Any text becomes an identity that `git fsck --strict` accepts. */
function identity(author: string): string {
  const clean = (text: string) => text.replace(/[<>\p{Cc}]/gu, '').trim();
  const emailStart = author.lastIndexOf('<');
  const name = emailStart < 0 ? author : author.slice(0, emailStart);
  const email = emailStart < 0 ? '' : author.slice(emailStart);
  return `${clean(name) || 'unknown'} <${clean(email)}>`;
}

/** One write for each small command would cost more than the commands themselves. */
function* inChunks(parts: Iterable<string | Buffer>): Generator<Buffer> {
  let pending: Buffer[] = [];
  let size = 0;
  for (const part of parts) {
    const bytes = typeof part === 'string' ? Buffer.from(part) : part;
    pending.push(bytes);
    size += bytes.length;
    if (size < PIPE_CHUNK_BYTES) continue;
    yield Buffer.concat(pending);
    pending = [];
    size = 0;
  }
  yield Buffer.concat(pending);
}
