import { sessionSlug } from '../events/session-key.js';
import { Archive, monthOf } from '../store/archive.js';
import { RecentIndex } from '../store/index/recent.js';
import type { SessionRecord } from '../store/index/record.js';
import { IndexTree } from '../store/index/tree.js';
import { furthest } from '../store/index/union.js';
import { archiveName, INDEX, MEMORY, RECENT, sessionName, TOMBSTONES } from '../store/layout.js';
import { MemoryTree } from '../store/memory/tree.js';
import { Tombstones } from '../store/tombstones.js';
import { NeedsWholeIndex, type Round } from './round.js';

/** A remote's index, memory, tombstones and archives, opened. One that is unreadable counts as empty. */
export class RemoteStore {
  /** By month. Unless it is in `fetched`, only its list is here, from the index. */
  readonly archives = new Map<string, Archive>();
  readonly fetched = new Set<string>();
  private readonly records = new Map<string, Promise<SessionRecord | undefined>>();

  private constructor(
    private readonly round: Round,
    readonly index: IndexTree,
    readonly memory: MemoryTree,
    public tombstones: Tombstones,
    /** Set in a routine round, which writes to that index alone. */
    readonly recent: RecentIndex | undefined,
    /** The whole index was not fetched, and `index` is empty. */
    readonly lacksHistory: boolean,
  ) {}

  static async fetch(round: Round): Promise<RemoteStore> {
    const { objects } = round.repository;
    const [theirs, copies] = [round.theirs(), round.copies()];
    const wantsHistory =
      round.isThorough ||
      round.options.withHistory === true ||
      copies.index !== undefined ||
      !theirs.recent;
    const known = [copies.index, copies.recent, copies.memory, copies.tombstones];
    const first = [
      theirs.recent,
      theirs.memory,
      theirs.tombstones,
      wantsHistory ? theirs.index : undefined,
    ];
    const failed = await round.fetch(first, known);
    const open = async <Value>(
      name: string,
      tip: string | undefined,
      opening: () => Promise<Value>,
    ) => {
      if (!tip || !failed.has(tip)) return round.open(name, opening());
      round.skip(name, 'invalid');
      return undefined;
    };
    const tombstones = await open(TOMBSTONES, theirs.tombstones, () =>
      Tombstones.open(objects, theirs.tombstones),
    );
    const memory = await open(MEMORY, theirs.memory, () => MemoryTree.open(objects, theirs.memory));
    const opened = await RecentIndex.open(
      objects,
      failed.has(theirs.recent ?? '') ? undefined : theirs.recent,
    );
    const current =
      tombstones && (await opened?.isCurrent(theirs, tombstones)) ? opened : undefined;
    if (!current && !wantsHistory) throw new NeedsWholeIndex();
    const index = wantsHistory
      ? await open(INDEX, theirs.index, () => IndexTree.open(objects, theirs.index))
      : IndexTree.empty(objects);
    await round.moveCopies([{ name: RECENT, to: current?.index.tip }]);
    const store = new RemoteStore(
      round,
      index ?? IndexTree.empty(objects),
      memory ?? MemoryTree.empty(objects),
      tombstones ?? Tombstones.none(objects),
      index && !round.isThorough ? current : undefined,
      !wantsHistory,
    );
    if (store.lacksHistory) {
      if (copies.archives.size > 0) throw new NeedsWholeIndex();
      return store;
    }

    for (const listed of await store.index.listedArchives()) {
      if (theirs.archives.has(listed.month)) store.archives.set(listed.month, listed);
    }
    // Whoever pushes must know exactly what is folded, also when the index lags.
    const needed = [...theirs.archives].filter(
      ([month, tip]) =>
        round.options.all === true ||
        copies.archives.has(month) ||
        (round.mayPush && store.archives.get(month)?.tip !== tip),
    );
    await store.fetchArchives(needed.map(([month]) => month));
    return store;
  }

  /** Brings these archives with all of their sessions. An unreadable one becomes an empty one. */
  async fetchArchives(months: readonly string[]): Promise<void> {
    const { round } = this;
    const { objects } = round.repository;
    const wanted = months.filter((month) => !this.fetched.has(month));
    if (wanted.length === 0) return;
    const tips = round.theirs().archives;
    const failed = await round.fetch(
      wanted.map((month) => tips.get(month)),
      [`${round.connection.copies}/*`],
    );
    for (const month of wanted) {
      const [tip, name] = [tips.get(month), archiveName(month)];
      if (tip && failed.has(tip)) round.skip(name, 'invalid');
      const opened =
        tip && !failed.has(tip)
          ? await round.open(name, Archive.open(objects, '', month, tip))
          : undefined;
      this.archives.set(month, opened ?? Archive.empty(objects, month));
      this.fetched.add(month);
    }
  }

  async wholeArchive(month: string): Promise<Archive> {
    await this.fetchArchives([month]);
    return this.archives.get(month) ?? Archive.empty(this.round.repository.objects, month);
  }

  async foldedTips(slug: string, record: SessionRecord | undefined): Promise<string[]> {
    return (record && (await this.archives.get(monthOf(record))?.tipsOf(slug))) ?? [];
  }

  recordOf(slug: string): Promise<SessionRecord | undefined> {
    let record = this.records.get(slug);
    if (!record) {
      record = this.lookUp(slug);
      this.records.set(slug, record);
    }
    return record;
  }

  /** Whether it may be in an archive whose list this round has not seen. */
  async mayHideInArchive(record: SessionRecord): Promise<boolean> {
    if (!this.lacksHistory || this.round.theirs().archives.size === 0) return false;
    return this.isOlder(record) || (await this.recordOf(sessionSlug(record))) !== undefined;
  }

  /** It began before all the sessions that the recent index describes. */
  isOlder({ date }: SessionRecord): boolean {
    return date <= (this.recent?.manifest.older?.through ?? '');
  }

  private async lookUp(slug: string): Promise<SessionRecord | undefined> {
    const live = this.round.listing.refs.get(
      `${this.round.listing.namespace}/${sessionName(slug)}`,
    );
    const recent = await this.recent?.index.recordOfSlug(slug);
    if (recent && recent.tip === live) return recent;
    // The first release writes to the whole index alone.
    const whole = await this.index.recordOfSlug(slug);
    return whole?.tip === live ? (whole ?? recent) : furthest([recent, whole]);
  }
}
