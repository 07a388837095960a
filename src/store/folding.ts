import { distinct, mapInGroups } from '../base/groups.js';
import { sessionSlug } from '../events/session-key.js';
import { retryOnRace, updateRefs, type RefUpdate } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import { Archive, monthOf, type ArchiveEntries } from './archive.js';
import { sessionsToFold } from './fold-rule.js';
import type { Holdings } from './holdings.js';
import { reconcile } from './index/reconcile.js';
import type { SessionRecord } from './index/record.js';
import { archiveName, NAMESPACE, refOfSlug } from './layout.js';
import { survivorsOf } from './merge-session.js';
import { readableTips } from './shadow-branch.js';

const LOOKUPS_AT_ONCE = 500;

export interface LocalSweep {
  folded: number;
  /** Deleted sessions that were taken out of archives. */
  freed: number;
}

export function byMonth(records: readonly SessionRecord[]): Map<string, SessionRecord[]> {
  const months = distinct(records.map(monthOf));
  return new Map(months.map((month) => [month, records.filter((each) => monthOf(each) === month)]));
}

/** Folds this clone's own quiet sessions. With `freeing`, its archives lose their deleted ones. */
export function sweepLocally(
  repository: Repository,
  options: { keep?: number; freeing?: boolean; dryRun?: boolean },
): Promise<LocalSweep> {
  return retryOnRace(async () => {
    const { held, index } = await reconcile(repository);
    const live = held.refs.own.sessions;
    const records = await mapInGroups(LOOKUPS_AT_ONCE, live.keys(), (slug) =>
      index.recordOfSlug(slug),
    );
    const chosen = byMonth(sessionsToFold(distinct(records), options.keep));
    const deleted = options.freeing ? await held.tombstones.all() : [];

    const result = { folded: 0, freed: 0 };
    const updates: RefUpdate[][] = [];
    for (const month of distinct([...chosen.keys(), ...held.archives.map((each) => each.month)])) {
      const archive = archiveOf(repository, held, month);
      if (!archive) continue;
      const dead = await survivorsOf(
        repository,
        await archive.entriesHashed(deleted),
        held.tombstones,
      );
      const entries = await entriesFor(repository, chosen.get(month) ?? [], live);
      const { tip } = await (await archive.rewritten(repository, dead)).with(repository, entries);
      updates.push(
        [{ ref: `${NAMESPACE}/${archiveName(month)}`, from: archive.tip, to: tip }],
        [...entries.keys()].map((slug) => ({
          ref: refOfSlug(slug),
          from: live.get(slug),
          to: undefined,
        })),
      );
      result.folded += entries.size;
      result.freed += dead.size;
    }
    // Git moves the refs of one transaction one by one, so the archive must have its own, first.
    for (const step of options.dryRun ? [] : updates) await updateRefs(repository, step);
    return result;
  });
}

/** Undefined for an archive that cannot be read, and so must not be built on. */
function archiveOf({ objects }: Repository, held: Holdings, month: string): Archive | undefined {
  if (!held.refs.own.archives.has(month)) return Archive.empty(objects, month);
  return held.archives.find((archive) => archive.month === month);
}

async function entriesFor(
  { objects }: Repository,
  records: readonly SessionRecord[],
  live: ReadonlyMap<string, string>,
): Promise<ArchiveEntries> {
  const entries = await mapInGroups(LOOKUPS_AT_ONCE, records.map(sessionSlug), async (slug) => {
    return [slug, await readableTips(objects, slug, [live.get(slug)])] as const;
  });
  return new Map(entries.filter(([, tips]) => tips.length > 0));
}
