import { distinct, mapInGroups } from '../base/groups.js';
import type { FileChange } from '../git/fast-import.js';
import type { Archive } from '../store/archive.js';
import { deriveRecords } from '../store/index/derive.js';
import { APPLIED_TOMBSTONES, ARCHIVE_LISTS } from '../store/index/paths.js';
import { restartIndex } from '../store/index/purge.js';
import type { SessionRecord } from '../store/index/record.js';
import { extendIndex, fileChanges, type IndexChanges } from '../store/index/update.js';
import { INDEX, sessionName, TOMBSTONES } from '../store/layout.js';
import { PURGED, type Tombstones } from '../store/tombstones.js';
import { isIndexedWrongly, type Sides, type Versions } from './session-versions.js';

const RESTART = "rewriting the index's history after a purge";
const LOOKUPS_AT_ONCE = 1000;

/**
 * The records that the remote's index lacks or has wrong. They are derived from what the remote
 * holds, and never copied from our index, which also describes what was not shared.
 */
export async function indexCorrections(sides: Sides, all: readonly Versions[]) {
  const live = sides.round.theirs().sessions;
  const behind = all.flatMap((versions): [string, string[]][] => {
    const { slug, indexed, folded, through, throughThere = '' } = versions;
    const tip = live.get(slug);
    if (sides.round.tally.skipped.has(sessionName(slug))) return [];
    if (isIndexedWrongly(versions, versions.throughThere)) {
      const isDead = indexed !== undefined && indexed.end <= throughThere;
      if (tip) return [[slug, [tip]]];
      return [[slug, isDead ? [] : folded]];
    }
    return tip && tip !== indexed?.tip && through !== PURGED ? [[slug, [tip]]] : [];
  });
  return deriveFor(sides, behind);
}

/** The records of the remote's live sessions, once these corrections are made. */
export function liveRecords({ round }: Sides, all: readonly Versions[], changes: IndexChanges) {
  const live = round.theirs().sessions;
  const records = all.map(({ slug, indexed }) => {
    const record = changes.has(slug) ? changes.get(slug) : indexed;
    return record?.tip === live.get(slug) && !round.tally.skipped.has(sessionName(slug))
      ? record
      : undefined;
  });
  return distinct(records);
}

/** Pushes a commit on the remote's own index. Returns whether that index is now right. */
export async function pushIndex(sides: Sides, corrections: IndexChanges): Promise<boolean> {
  const { round, store } = sides;
  const { repository } = round;
  const listed = await store.index.listedArchives();
  const changes = new Map([...(await foldedCorrections(sides, listed)), ...corrections]);
  const lists = archiveLists(sides, listed);
  const push = async (to: string | undefined, label?: string) =>
    to === store.index.tip || (await round.push([{ name: INDEX, to, label }])).length > 0;

  const applied = await store.index.appliedTombstones();
  const { oid } = store.tombstones.tree;
  const isCurrent = !oid || oid === applied.tree.oid || round.tally.skipped.has(TOMBSTONES);
  const files = isCurrent ? lists : [...lists, { path: APPLIED_TOMBSTONES, oid, isTree: true }];
  if (!(await historyHoldsPurged(sides, applied, listed))) {
    return push(await extendIndex(repository, store.index, changes, files));
  }

  const edits = [...(await fileChanges(store.index, changes)), ...files];
  if (await push(await restartIndex(repository, store.index, edits), RESTART)) return true;
  // Where history cannot be rewritten, the purge stays unlisted, so that it is tried again.
  return push(await extendIndex(repository, store.index, changes, lists));
}

/** An archive that was rewritten later than the index left the purged ids in the index's lists. */
async function historyHoldsPurged(
  { store }: Sides,
  applied: Tombstones,
  listed: readonly Archive[],
) {
  if ([...(await store.tombstones.beyond(applied)).values()].includes(PURGED)) return true;
  const purged = await store.tombstones.purged();
  for (const archive of listed) {
    if (archive.tip === store.archives.get(archive.month)?.tip) continue;
    if ((await archive.entriesHashed(purged)).size > 0) return true;
  }
  return false;
}

/** Records for sessions that reached an archive without being in the index. */
async function foldedCorrections(sides: Sides, listed: readonly Archive[]): Promise<IndexChanges> {
  const { round, store } = sides;
  const live = round.theirs().sessions;
  const behind: [string, string[]][][] = [];
  for (const month of store.fetched) {
    const earlier = listed.find((archive) => archive.month === month);
    const entries = (await store.archives.get(month)?.entries(earlier)) ?? [];
    const checked = await mapInGroups(LOOKUPS_AT_ONCE, entries, async (entry) => {
      const [slug, tips] = entry;
      const isRight = live.has(slug) || tips.includes((await store.recordOf(slug))?.tip ?? '');
      return isRight ? [] : [entry];
    });
    behind.push(checked.flat());
  }
  return deriveFor(sides, behind.flat());
}

function archiveLists({ store }: Sides, listed: readonly Archive[]): FileChange[] {
  const months = distinct([...store.archives.keys(), ...listed.map(({ month }) => month)]);
  return months.flatMap((month): FileChange[] => {
    const { tip, tree } = store.archives.get(month) ?? {};
    const folder = `${ARCHIVE_LISTS}/${month}`;
    if (tip === listed.find((archive) => archive.month === month)?.tip) return [];
    if (!tip || !tree?.oid) return [{ path: folder, remove: true }];
    return [
      { path: `${folder}/tip`, content: `${tip}\n` },
      { path: `${folder}/tree`, oid: tree.oid, isTree: true },
    ];
  });
}

/** What cannot be read keeps the record that it has. */
export async function deriveFor({ round, store }: Sides, sessions: [string, string[]][]) {
  const { records, unreadable } = await deriveRecords(
    round.repository.objects,
    sessions,
    store.tombstones,
  );
  const readable = sessions.filter(([, tips]) => !tips.some((tip) => unreadable.has(tip)));
  return new Map<string, SessionRecord | undefined>(
    readable.map(([slug]) => [slug, records.get(slug)]),
  );
}
