import { distinct } from '../base/groups.js';
import { baseName } from '../base/text.js';
import { writeCommit, type FileChange } from '../git/fast-import.js';
import { isAncestor } from '../git/history.js';
import type { Repository } from '../git/repository.js';
import type { ArchiveEntries } from './archive.js';
import type { UnitedChunk } from './event-union.js';
import { toStoredJson } from './layout.js';
import type { ShadowBranch } from './shadow-branch.js';
import { unlessUnreadable } from './stored-json.js';
import { StoredSession } from './stored-session.js';
import type { Tombstones } from './tombstones.js';
import { chunkName, chunkPath, summaryFiles } from './turn-commits.js';

/**
 * One commit that holds all of a session's tips, less what `through` deletes. It needs no merge
 * base, and moves no ref. The first tip is the one that others build on, such as the remote's:
 *
 * 1. Nothing is left: undefined.
 * 2. The first tip holds everything: that tip, so that clones with equal events agree on a commit.
 * 3. Another does, and descends from the first: that tip.
 * 4. Otherwise a new commit. A tip with deleted events is no parent of it, so they become unreachable.
 */
export async function mergeSession(
  repository: Repository,
  slug: string,
  tips: Iterable<string | undefined>,
  through: string | undefined,
): Promise<string | undefined> {
  const session = await StoredSession.open(repository.objects, slug, tips, through);
  if (!session) return undefined;
  const base = session.intact[0]?.tip;
  for (const { tip } of session.whole ? [session.whole] : await completeBranches(session)) {
    if (base && (await isAncestor(repository, base, tip))) return tip;
  }

  const { header, chunks } = await session.union();
  const summary = await session.summary();
  const { start, end } = summary.session;
  const isMerge = session.intact.length === session.branches.length;
  const parents = session.intact.map(({ tip }) => tip);
  return writeCommit(repository, parents, {
    author: header.author,
    time: new Date(end),
    message: isMerge ? 'Merge versions of the session' : 'Keep what came after the deletion',
    replaceTree: true,
    changes: [
      { path: 'session.json', content: toStoredJson({ ...header, start }) },
      ...summaryFiles(summary),
      ...chunks.map(chunkFile),
      ...(await session.attachments()),
    ],
  });
}

/** The entries that tombstones change, with the tips that are left of each. */
export async function survivorsOf(
  repository: Repository,
  entries: ArchiveEntries,
  tombstones: Tombstones,
): Promise<ArchiveEntries> {
  const changed: ArchiveEntries = new Map();
  for (const [slug, tips] of entries) {
    const through = await tombstones.of(slug);
    if (through === undefined) continue;
    const survivors = tips.map((tip) => mergeSession(repository, slug, [tip], through));
    // What cannot be read cannot be judged, and stays.
    const left = distinct((await unlessUnreadable(Promise.all(survivors))) ?? tips);
    if (left.join() !== tips.join()) changed.set(slug, left);
  }
  return changed;
}

async function completeBranches(session: StoredSession): Promise<ShadowBranch[]> {
  const attachments = (await session.attachments()).length;
  const complete: ShadowBranch[] = [];
  for (const branch of (await session.union()).complete) {
    if ((await branch.attachments()).length === attachments) complete.push(branch);
  }
  return complete;
}

function chunkFile({ source, lines, firstAt, isWhole }: UnitedChunk, number: number): FileChange {
  const name = baseName(source.path);
  if (isWhole && /^[\w~-]+\.jsonl$/.test(name)) {
    return { path: chunkPath(name, number), oid: source.oid };
  }
  const content = lines.map((line) => `${line}\n`).join('');
  return { path: chunkPath(chunkName(firstAt.replace(/[^\dTZ]/g, ''), content), number), content };
}
