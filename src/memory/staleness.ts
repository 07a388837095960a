import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathMatcher } from '../base/glob/path-pattern.js';
import { shortHash } from '../base/hash.js';
import type { Repository } from '../git/repository.js';
import { trackedFiles } from '../git/work-tree.js';
import { isSecretFile } from '../redact/secret-files.js';
import type { Learning } from '../store/memory/learning.js';

export type Staleness = 'gone' | 'rewritten';

const SAMPLED_LINES = 24;
/** A learning about more files than this is about the area, and outlasts any rewrite in it. */
const MOST_FILES_SAMPLED = 20;
const LARGEST_FILE_BYTES = 1_000_000;
/** Shorter lines are braces and blanks, which any file has. */
const SHORTEST_LINE = 8;
const FEWEST_SURVIVING = 0.3;
/** In less, the very fix that a lesson is about would count as a rewrite. */
const FEWEST_LINES_JUDGED = 10;

/** A sample of the files' lines, to tell later whether they were rewritten. It needs no history. */
export function basisOf(checkout: CheckoutFiles, paths: readonly string[]): string[] | null {
  const files = checkout.matching(paths);
  if (files.length === 0) return null;
  return files.length > MOST_FILES_SAMPLED
    ? []
    : [...checkout.lineHashes(files)].sort().slice(0, SAMPLED_LINES);
}

/** By id, for those whose files are gone or largely rewritten in this checkout. */
export async function staleLearnings(repository: Repository, learnings: readonly Learning[]) {
  const tied = learnings.filter(({ basis, scope }) => basis && scope === 'project');
  const stale = new Map<string, Staleness>();
  if (tied.length === 0 || !repository.workTree) return stale;
  const checkout = await CheckoutFiles.of(repository);
  for (const { id, paths, basis } of tied) {
    const files = checkout.matching(paths);
    if (files.length === 0) stale.set(id, 'gone');
    else if (
      files.length <= MOST_FILES_SAMPLED &&
      isRewritten(basis ?? [], checkout.lineHashes(files))
    ) {
      stale.set(id, 'rewritten');
    }
  }
  return stale;
}

/** With no lines to go by, as in a sparse checkout, nothing is known. */
function isRewritten(basis: readonly string[], lines: ReadonlySet<string>): boolean {
  if (basis.length < FEWEST_LINES_JUDGED) return false;
  const surviving = basis.filter((hash) => lines.has(hash)).length;
  return lines.size > 0 && surviving < basis.length * FEWEST_SURVIVING;
}

export class CheckoutFiles {
  private readonly byPattern = new Map<string, string[]>();
  private readonly hashes = new Map<string, string[]>();

  private constructor(
    private readonly root: string,
    readonly files: readonly string[],
  ) {}

  static async of({ workTree }: Repository): Promise<CheckoutFiles> {
    return new CheckoutFiles(workTree ?? '', workTree ? await trackedFiles(workTree) : []);
  }

  matching(patterns: readonly string[]): string[] {
    return [...new Set(patterns.flatMap((pattern) => this.matchingOne(pattern)))];
  }

  lineHashes(files: readonly string[]): Set<string> {
    for (const file of files)
      if (!this.hashes.has(file)) this.hashes.set(file, this.readHashes(file));
    return new Set(files.flatMap((file) => this.hashes.get(file) ?? []));
  }

  private matchingOne(pattern: string): string[] {
    const found = this.byPattern.get(pattern) ?? this.files.filter(pathMatcher(pattern));
    this.byPattern.set(pattern, found);
    return found;
  }

  private readHashes(file: string): string[] {
    const path = join(this.root, file);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > LARGEST_FILE_BYTES || isSecretFile(file)) return [];
    return readFileSync(path, 'utf8')
      .split('\n')
      .map((line) => line.replace(/[\s'";,]/g, ''))
      .filter((line) => line.length >= SHORTEST_LINE)
      .map((line) => shortHash(line, 6));
  }
}
