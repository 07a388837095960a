import { analysisStamp } from '../analysis/stamp.js';
import type { Summary } from '../analysis/summary/schema.js';
import { BackstoryError } from '../base/errors.js';
import { distinct, mapInGroups } from '../base/groups.js';
import { sessionSlug } from '../events/session-key.js';
import type { Repository } from '../git/repository.js';
import { TreeView } from '../git/tree-view.js';
import type { CommandRules } from '../shell/kinds/rules.js';
import { archivedTips, monthOf, openArchives, type Archive } from './archive.js';
import { Catalog, type CatalogParts, type SessionSupply } from './catalog.js';
import type { SessionRecord } from './index/record.js';
import { RejudgedRecords } from './index/rejudged-records.js';
import { IndexTree } from './index/tree.js';
import { furthest } from './index/union.js';
import { archiveName, sessionName } from './layout.js';
import { readableTips } from './shadow-branch.js';
import type { Snapshot, Source } from './snapshot.js';
import { unlessUnreadable } from './stored-json.js';
import { StoredSession } from './stored-session.js';
import { Tombstones } from './tombstones.js';

/** A session that a remote's index describes, and that no ref here holds in full. */
export interface MissingSession {
  /** Whose index that is. */
  namespace: string;
  record: SessionRecord;
  tips: string[];
}

export interface CatalogOptions extends Pick<CatalogParts, 'hides'> {
  fetchMissing: (missing: MissingSession[]) => Promise<void>;
  onWarning: (warning: string) => void;
  /** What commands are judged by. Without them, sessions read as they were judged when stored. */
  rules?: CommandRules;
  older?: CatalogParts['older'];
  /** Sessions that no index here describes, whose records were fetched for this reading. */
  unindexed?: readonly MissingSession[];
}

interface OpenSource extends Source {
  tree: IndexTree;
  recentTree: IndexTree;
  held?: Promise<Archive[]>;
  listed?: Promise<Archive[]>;
}

const LOOKUPS_AT_ONCE = 500;

/** The sessions of a clone: its own, and all that its remotes' indexes describe. */
export class LocalSessions implements SessionSupply {
  /** By slug, for the sessions whose objects are known to be here. */
  private readonly ready = new Map<string, string[]>();

  private constructor(
    private readonly repository: Repository,
    private readonly sources: readonly OpenSource[],
    private readonly tombstones: Tombstones,
    private readonly options: CatalogOptions,
  ) {}

  static async catalog(repository: Repository, snapshot: Snapshot, options: CatalogOptions) {
    return new Catalog(await LocalSessions.parts(repository, snapshot, options));
  }

  static async parts(
    repository: Repository,
    snapshot: Snapshot,
    options: CatalogOptions,
  ): Promise<CatalogParts> {
    const { objects } = repository;
    const opening = [snapshot.own, ...snapshot.copies].map(async (source) => {
      const [tree, recent] = await Promise.all([
        unlessUnreadable(IndexTree.open(objects, source.index, source.namespace), ({ message }) =>
          options.onWarning(`${message} It is skipped.`),
        ),
        unlessUnreadable(
          IndexTree.open(objects, source === snapshot.own ? undefined : source.recent),
        ),
      ]);
      const empty = IndexTree.empty(objects);
      return { ...source, tree: tree ?? empty, recentTree: recent ?? empty };
    });
    const sources = await Promise.all(opening);
    const tombstones = new Tombstones(new TreeView(objects, snapshot.tombstones));
    const supply = new LocalSessions(repository, sources, tombstones, options);
    const indexes = sources.flatMap(({ tree, recentTree }) => [recentTree, tree]);
    const { hides, rules, older, unindexed = [] } = options;
    const summaryOf = (record: SessionRecord) => supply.summaryIfHeld(record);
    const rejudged = rules && new RejudgedRecords(repository, analysisStamp(rules), summaryOf);
    const fetched = unindexed.map(({ record }) => [sessionSlug(record), record] as const);
    const corrections = new Map([...fetched, ...snapshot.unwritten]);
    return { indexes, corrections, tombstones, supply, hides, rejudged, older };
  }

  async prepare(records: readonly SessionRecord[]): Promise<void> {
    const unready = records.filter((record) => !this.ready.has(sessionSlug(record)));
    const located = await mapInGroups(LOOKUPS_AT_ONCE, unready, (record) => this.locate(record));
    const missing = located.flatMap((session) => session.missing);
    if (missing.length > 0) await this.options.fetchMissing(missing);
    for (const { slug, tips } of located) this.ready.set(slug, tips);
  }

  async open(record: SessionRecord): Promise<StoredSession> {
    const { objects } = this.repository;
    const slug = sessionSlug(record);
    await this.prepare([record]);
    const tips = await readableTips(objects, slug, this.ready.get(slug) ?? []);
    const session = await StoredSession.open(objects, slug, tips, await this.tombstones.of(slug));
    const { rules } = this.options;
    if (session) return rules ? session.judgedBy(rules) : session;
    throw new BackstoryError(
      `Session ${record.id} is in the index, but its content is not here.`,
      'Fetch it with: backstory sync --all',
    );
  }

  async refOf(record: SessionRecord): Promise<string | undefined> {
    const slug = sessionSlug(record);
    for (const source of this.sources) {
      const live = `${source.namespace}/${sessionName(slug)}`;
      if (await this.repository.objects.resolve(live)) return live;
      for (const archive of await this.heldArchives(source)) {
        const tips = await archive.tipsOf(slug);
        if (tips.length > 0) return `${source.namespace}/${archiveName(archive.month)}`;
      }
    }
    return undefined;
  }

  /** A listing must neither fetch a session nor stop at a damaged one. */
  private async summaryIfHeld(record: SessionRecord): Promise<Summary | undefined> {
    const { slug, missing, tips } = await this.locate(record);
    if (missing.length > 0) return undefined;
    this.ready.set(slug, tips);
    try {
      return await (await this.open(record)).summary();
    } catch (error) {
      if (error instanceof BackstoryError) return undefined;
      throw error;
    }
  }

  private async locate(record: SessionRecord) {
    const slug = sessionSlug(record);
    const places = this.sources.map(async (source) => [
      await this.repository.objects.resolve(`${source.namespace}/${sessionName(slug)}`),
      source.visited?.get(slug),
      ...(await archivedTips(await this.heldArchives(source), slug)),
    ]);
    const held = distinct((await Promise.all(places)).flat());

    const missing = (this.options.unindexed ?? []).filter(
      (each) => each.record === record && !held.includes(record.tip),
    );
    for (const source of this.sources) {
      const listed = await (source.listed ??= source.tree.listedArchives());
      const folded = await archivedTips(
        listed.filter(({ month }) => month === monthOf(record)),
        slug,
      );
      const trees = held.includes(record.tip) ? [] : [source.recentTree, source.tree];
      const indexed = furthest(await Promise.all(trees.map((tree) => tree.recordOfSlug(slug))));
      const tips = distinct([indexed?.tip, ...folded]).filter((tip) => !held.includes(tip));
      if (tips.length > 0) missing.push({ namespace: source.namespace, record, tips });
    }
    return { slug, missing, tips: [...held, ...missing.flatMap(({ tips }) => tips)] };
  }

  private heldArchives(source: OpenSource): Promise<Archive[]> {
    const refs = { namespace: source.namespace, archives: new Map(source.archives) };
    return (source.held ??= openArchives(this.repository.objects, refs));
  }
}
