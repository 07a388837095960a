/** Brings the search cache into step with the refs, at a cost that follows what changed. */
import { BackstoryError } from '../base/errors.js';
import { distinct, inGroupsOf } from '../base/groups.js';
import { shortHash } from '../base/hash.js';
import { baseName } from '../base/text.js';
import { MissingObject } from '../git/object-reader.js';
import type { Repository } from '../git/repository.js';
import { TreeView } from '../git/tree-view.js';
import type { Catalog } from '../store/catalog.js';
import { hashedName, RECORDS } from '../store/index/paths.js';
import type { SessionRecord } from '../store/index/record.js';
import { RECENT } from '../store/layout.js';
import { LocalSessions } from '../store/local-sessions.js';
import type { Learning } from '../store/memory/learning.js';
import { withoutIndexes, type Snapshot } from '../store/snapshot.js';
import { Tombstones } from '../store/tombstones.js';
import type { Entry } from './entry.js';
import { learningPassages, sessionPassages } from './passages.js';
import type { SearchIndex } from './search-index.js';

export type OnProgress = (progress: { done: number; total: number }) => void;

/** What the cached sessions were read from. */
interface Basis {
  /** Tips, by namespace. */
  indexes: Record<string, string | undefined>;
  tombstones?: string;
  /** Slugs that the indexes were wrong about. */
  unwritten: string[];
}

const SESSIONS_AT_ONCE = 100;
const RECORD_FILE = /^\w+\.(.+)\.json$/;

export async function catchUpSessions(
  index: SearchIndex,
  repository: Repository,
  snapshot: Snapshot,
  onProgress?: OnProgress,
): Promise<void> {
  const sources = [snapshot.own, ...snapshot.copies];
  const now: Basis = {
    indexes: Object.fromEntries(
      sources.flatMap(({ namespace, index, recent }) => [
        [namespace, index],
        [`${namespace}/${RECENT}`, recent],
      ]),
    ),
    tombstones: snapshot.tombstones,
    unwritten: [...snapshot.unwritten.keys()],
  };
  const noted = index.note('sessions');
  if (noted === JSON.stringify(now) && now.unwritten.length === 0) return;

  const before = noted ? (JSON.parse(noted) as Basis) : { indexes: {}, unwritten: [] };
  const slugs = await slugsToCheck(index, repository, before, now);
  const readEntry = await entryReader(index, repository, snapshot);
  for (const [number, group] of inGroupsOf(SESSIONS_AT_ONCE, slugs).entries()) {
    onProgress?.({ done: number * SESSIONS_AT_ONCE, total: slugs.length });
    const entries = await Promise.all(group.map(readEntry));
    for (const [position, slug] of group.entries()) {
      const entry = entries[position];
      if (entry === 'gone') index.remove(slug);
      else if (entry) index.put(entry);
    }
  }
  index.setNote('sessions', JSON.stringify(now));
  index.recount();
}

/** `stamp` changes whenever the learnings may have. */
export async function catchUpLearnings(
  index: SearchIndex,
  stamp: string,
  read: () => Promise<Learning[]>,
): Promise<void> {
  if (index.note('learnings') === stamp) return;
  const cached = index.versions('learning');
  for (const whole of await read()) {
    const { id, kind, status, scope, author, paths, expires, updatedAt, vouchedBy } = whole;
    const [key, version] = [`${scope} ${id}`, shortHash(JSON.stringify(whole), 16)];
    if (cached.get(key) !== version) {
      const learning = { id, kind, status, scope, author, paths, expires, updatedAt, vouchedBy };
      const passages = learningPassages(whole);
      index.put({ key, version, subject: { kind: 'learning', learning }, passages });
    }
    cached.delete(key);
  }
  for (const key of cached.keys()) index.remove(key);
  index.setNote('learnings', stamp);
  index.recount();
}

/** Those that an index describes come oldest first. */
async function slugsToCheck(
  index: SearchIndex,
  { objects }: Repository,
  before: Basis,
  now: Basis,
) {
  const recordsIn = (tip?: string) => new TreeView(objects, tip).subtree(RECORDS);
  const files: string[][] = [];
  let isPastLost = false;
  for (const namespace of Object.keys({ ...before.indexes, ...now.indexes })) {
    const [oldTip, newTip] = [before.indexes[namespace], now.indexes[namespace]];
    // Git may have collected an index that was replaced.
    if (oldTip && !(await objects.readCommit(oldTip))) isPastLost = true;
    const [old, current] = [await recordsIn(oldTip), await recordsIn(newTip)];
    const changed = [...(await current.changedSince(old)), ...(await old.changedSince(current))];
    files.push(changed.map(({ path }) => baseName(path)));
  }
  const names = files.flat().sort();
  const slugs = names.map((name) => RECORD_FILE.exec(name)?.[1]);

  let cached: string[] = [];
  if (isPastLost || before.tombstones !== now.tombstones) {
    const open = (tree?: string) => new Tombstones(new TreeView(objects, tree));
    const deleted = await open(now.tombstones).beyond(open(before.tombstones));
    const all = [...index.versions('session').keys()];
    cached = all.filter((slug) => isPastLost || deleted.has(hashedName(slug)));
  }
  return distinct([...slugs, ...cached, ...before.unwritten, ...now.unwritten]);
}

/** The reader gives undefined for a session that the cache is right about. It never fetches. */
async function entryReader(index: SearchIndex, repository: Repository, snapshot: Snapshot) {
  const offline = { fetchMissing: () => Promise.resolve(), onWarning: () => undefined };
  const [known, held] = await Promise.all([
    LocalSessions.catalog(repository, snapshot, offline),
    LocalSessions.catalog(
      repository,
      { ...snapshot, copies: snapshot.copies.map(withoutIndexes) },
      offline,
    ),
  ]);
  const tombstones = new Tombstones(new TreeView(repository.objects, snapshot.tombstones));

  return async (slug: string): Promise<Entry | 'gone' | undefined> => {
    const here = await held.recordOfSlug(slug);
    const record = snapshot.copies.length > 0 ? await known.recordOfSlug(slug) : here;
    if (!record) return 'gone';
    const version = [record.tip, here?.tip, await tombstones.of(slug)].join(' ');
    if (index.versionOf(slug) === version) return undefined;

    const events = here && (await eventsOf(held, here));
    // A record lists only so many files.
    const edited = (events ?? []).flatMap((event) => (event.kind === 'edit' ? event.path : []));
    const whole = record.moreFiles
      ? { ...record, files: distinct([...record.files, ...edited]) }
      : record;
    return {
      key: slug,
      version,
      subject: { kind: 'session', record: whole, isFetched: events !== undefined },
      passages: sessionPassages(whole, events ?? []),
    };
  };
}

async function eventsOf({ supply }: Catalog, record: SessionRecord) {
  try {
    return await (await supply.open(record)).events();
  } catch (error) {
    if (error instanceof BackstoryError && !(error instanceof MissingObject)) return undefined;
    throw error;
  }
}
