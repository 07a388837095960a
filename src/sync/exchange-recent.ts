/** Keeps the remote's index of recent sessions. The whole index follows it, a batch at a time. */
import { distinct } from '../base/groups.js';
import { compareText, counted } from '../base/text.js';
import { sessionSlug } from '../events/session-key.js';
import { writeCommit } from '../git/fast-import.js';
import type { ObjectReader } from '../git/object-reader.js';
import { TreeView } from '../git/tree-view.js';
import { isFoldDue } from '../store/fold-rule.js';
import { slugsChanged } from '../store/id-tree.js';
import { APPLIED_TOMBSTONES, RECORDS } from '../store/index/paths.js';
import {
  ADDED,
  type Manifest,
  MANIFEST,
  markOf,
  RECENT_FORMAT,
  RECENT_SESSIONS,
  RecentIndex,
} from '../store/index/recent.js';
import type { SessionRecord } from '../store/index/record.js';
import { IndexTree } from '../store/index/tree.js';
import { IndexUnion } from '../store/index/union.js';
import { extendIndex, fileChanges } from '../store/index/update.js';
import { FORMAT_FILE, RECENT, sessionName, TOOL_AUTHOR } from '../store/layout.js';
import { PURGED, Tombstones } from '../store/tombstones.js';
import { deriveFor } from './exchange-index.js';
import { NeedsWholeIndex } from './round.js';
import type { Sides, Versions } from './session-versions.js';

/** A smaller history travels whole, and gets no second index. */
const WORTH_FROM = 100;
/** So many sessions may lack a record in the whole index. The first release fetches each of them. */
const LAG_AT_MOST = 50;
/** A clone without the whole index leaves the catching up to others for longer. */
const LAG_WITHOUT_INDEX = 3 * LAG_AT_MOST;
const DAYS_LISTED = 120;
const RESTART = 'rewriting the history of recent sessions after a purge';

/** Adds the live sessions that it lacks, unless the whole index is due to catch up. */
export async function extendRecent(
  sides: Sides,
  recent: RecentIndex,
  all: readonly Versions[],
): Promise<void> {
  const { round, store } = sides;
  const live = round.theirs().sessions;
  const unlisted = all.flatMap(({ slug, indexed, through }) => {
    const tip = live.get(slug);
    const isSkipped = round.tally.skipped.has(sessionName(slug)) || through === PURGED;
    return tip && !isSkipped && !recent.accountsFor(tip) ? { slug, tip, indexed } : [];
  });
  if (unlisted.length === 0) return;
  const lag = recent.added.length + unlisted.length;
  const isDue = store.lacksHistory
    ? lag >= LAG_WITHOUT_INDEX
    : lag >= LAG_AT_MOST || isFoldDue(live.size);
  if (isDue) throw new NeedsWholeIndex();

  const changes = await deriveFor(
    sides,
    unlisted
      .filter(({ tip, indexed }) => indexed?.tip !== tip)
      .map(({ slug, tip }) => [slug, [tip]]),
  );
  for (const { slug, tip, indexed } of unlisted)
    if (indexed?.tip === tip) changes.set(slug, indexed);
  const marks = [...recent.added, ...distinct(changes.values()).map(({ tip }) => markOf(tip))];
  if (marks.length === recent.added.length) return;
  const added = { path: ADDED, content: marks.map((mark) => `${mark}\n`).join('') };
  const to = await extendIndex(round.repository, recent.index, changes, [added]);
  if (!(await pushed(sides, to))) throw new NeedsWholeIndex();
}

/** Starts it anew from the whole index, which is now right. `records` describe the live sessions. */
export async function rewriteRecent(
  sides: Sides,
  records: readonly SessionRecord[],
): Promise<void> {
  const { round, store } = sides;
  const { objects } = round.repository;
  const theirs = round.theirs();
  const whole = await IndexTree.open(objects, theirs.index);
  const earlier = theirs.recent;
  if (earlier && (await RecentIndex.isNewer(objects, earlier))) return;
  const live = records.filter((record) => theirs.sessions.get(sessionSlug(record)) === record.tip);
  const chosen = await newestOf(whole, live);
  if (!earlier && chosen.records.size < WORTH_FROM) return;

  const isListed = (record: SessionRecord) => chosen.records.has(sessionSlug(record));
  const marksOf = (some: readonly SessionRecord[]) => some.map(({ tip }) => markOf(tip)).sort();
  const count = (await slugsChanged(whole.tree)).length - chosen.records.size;
  const manifest: Manifest = {
    format: RECENT_FORMAT,
    older: chosen.through === undefined ? null : { count, through: chosen.through },
    archives: Object.fromEntries([...theirs.archives].sort()),
    newest: marksOf(live.filter(isListed)),
    others: marksOf(live.filter((record) => !isListed(record))),
    days: await lastDays(whole.tree),
  };
  const files = [
    FORMAT_FILE,
    { path: MANIFEST, content: `${JSON.stringify(manifest)}\n` },
    ...(await fileChanges(IndexTree.empty(objects), chosen.records)),
  ];
  const write = (parents: string[], applied: Tombstones) => {
    const { oid } = applied.tree;
    return writeCommit(round.repository, parents, {
      author: TOOL_AUTHOR,
      time: new Date(),
      message: `Index the newest ${counted(chosen.records.size, 'session')}`,
      replaceTree: true,
      changes: [...files, ...(oid ? [{ path: APPLIED_TOMBSTONES, oid, isTree: true }] : [])],
    });
  };

  const applied = await whole.appliedTombstones();
  const appliedBefore = new Tombstones(
    await new TreeView(objects, earlier).subtree(APPLIED_TOMBSTONES),
  );
  const holdsPurged = [...(await store.tombstones.beyond(appliedBefore)).values()].includes(PURGED);
  const root = await write([], applied);
  if (earlier && (await haveOneTree(objects, root, earlier))) return;
  if ((await pushed(sides, root, earlier && holdsPurged ? RESTART : undefined)) || !earlier) return;
  // Where history cannot be rewritten, the purge stays unlisted, so that it is tried again.
  const next = await write([earlier], holdsPurged ? appliedBefore : applied);
  if (!(await haveOneTree(objects, next, earlier))) await pushed(sides, next);
}

/** Nothing is lost without this ref, so a refusal is reported only where it has a `label`. */
async function pushed({ round }: Sides, to: string | undefined, label?: string): Promise<boolean> {
  const made = await round.push([{ name: RECENT, to, label, isOptional: label === undefined }]);
  return made.length > 0;
}

/** Those that began last, and those that were active last. `through` is the latest start among the rest. */
async function newestOf(whole: IndexTree, live: readonly SessionRecord[]) {
  const active = live.toSorted((a, b) => compareText(b.end, a.end)).slice(0, RECENT_SESSIONS);
  const records = new Map(active.map((record) => [sessionSlug(record), record]));
  let seen = 0;
  for await (const group of new IndexUnion([whole]).records(RECENT_SESSIONS)) {
    for (const record of group) {
      const slug = sessionSlug(record);
      if (++seen > RECENT_SESSIONS && !records.has(slug)) return { records, through: record.date };
      records.set(slug, record);
    }
  }
  return { records, through: undefined };
}

async function lastDays(tree: TreeView): Promise<Manifest['days']> {
  const folders = async (path: string) =>
    [...(await tree.list(path)).values()]
      .filter(({ isTree }) => isTree)
      .sort((a, b) => compareText(b.name, a.name));
  const trees: Record<string, string> = {};
  let from = '';
  for (const year of await folders(RECORDS)) {
    for (const month of await folders(`${RECORDS}/${year.name}`)) {
      for (const day of await folders(`${RECORDS}/${year.name}/${month.name}`)) {
        if (Object.keys(trees).length === DAYS_LISTED) return { from, trees };
        from = `${year.name}/${month.name}/${day.name}`;
        trees[from] = day.oid;
      }
    }
  }
  return { from: '', trees };
}

async function haveOneTree(objects: ObjectReader, a: string, b: string): Promise<boolean> {
  const [first, second] = await Promise.all([objects.readCommit(a), objects.readCommit(b)]);
  return first?.tree === second?.tree;
}
