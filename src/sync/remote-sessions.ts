import { BackstoryError } from '../base/errors.js';
import { distinct, inGroupsOf, mapInGroups } from '../base/groups.js';
import { sessionSlug } from '../events/session-key.js';
import { NotServed } from '../git/http/failures.js';
import type { RemoteRepository } from '../git/http/remote-repository.js';
import { Archive, archivedTips, monthOf } from '../store/archive.js';
import { Catalog, type CatalogParts, type SessionSupply } from '../store/catalog.js';
import { slugOfHashed } from '../store/id-tree.js';
import { deriveRecords } from '../store/index/derive.js';
import { skipNotice } from '../store/index/reconcile.js';
import type { SessionRecord } from '../store/index/record.js';
import type { IndexChanges } from '../store/index/update.js';
import { archiveName, sessionName } from '../store/layout.js';
import { readableTips } from '../store/shadow-branch.js';
import { UnreadableRef } from '../store/stored-json.js';
import { StoredSession } from '../store/stored-session.js';
import { PURGED } from '../store/tombstones.js';
import { fetchState, withHistory, type RemoteState, type Warn } from './remote-state.js';

interface Place {
  slug: string;
  live: string | undefined;
  folded: string[];
  indexed: string | undefined;
}

const SESSIONS_AT_ONCE = 500;

/** The sessions of a remote that is read without a clone, as its refs stood at the start. */
export class RemoteSessions implements SessionSupply {
  /** The readable tips of the sessions that were fetched, by slug. */
  private readonly ready = new Map<string, string[]>();
  private readonly archives: Archive[];
  /** Fetches take turns, so that nothing is asked for twice. */
  private lastFetch: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly remote: RemoteRepository,
    private readonly state: RemoteState,
    private readonly warn: Warn,
  ) {
    this.archives = state.archives.map(({ archive }) => archive);
  }

  static async catalog(remote: RemoteRepository, warn: Warn): Promise<Catalog> {
    const state = await fetchState(remote, warn);
    const supply = new RemoteSessions(remote, state, warn);
    const corrections = await supply.corrections();
    const partsOf = (from: RemoteState, sessions: RemoteSessions): CatalogParts => {
      const { index, recent, tombstones, prefetch } = from;
      return {
        indexes: distinct([recent?.index, index]),
        corrections,
        tombstones,
        supply: sessions,
        prefetch,
      };
    };
    const load = async () => {
      const wider = await withHistory(remote, state);
      return partsOf(wider, new RemoteSessions(remote, wider, warn));
    };
    const through = state.recent?.manifest.older?.through;
    return new Catalog({
      ...partsOf(state, supply),
      older: through ? { through, load } : undefined,
    });
  }

  prepare(records: readonly SessionRecord[]): Promise<void> {
    const fetching = this.lastFetch.then(() => this.fetch(records.map(sessionSlug)));
    this.lastFetch = fetching.catch(() => undefined);
    return fetching;
  }

  async open(record: SessionRecord): Promise<StoredSession> {
    const slug = sessionSlug(record);
    await this.prepare([record]);
    const through = await this.state.tombstones.of(slug);
    const tips = this.ready.get(slug) ?? [];
    const session = await StoredSession.open(this.remote.objects, slug, tips, through);
    if (session) return session;
    throw new BackstoryError(
      `Session ${record.id} is in the index of ${this.remote.url}, but its content is not there.`,
      'A teammate who has it puts it back with: backstory sync',
    );
  }

  async refOf(record: SessionRecord): Promise<string | undefined> {
    const { namespace, sessions } = this.state.refs;
    const slug = sessionSlug(record);
    if (sessions.has(slug)) return `${namespace}/${sessionName(slug)}`;
    const [archive] = await this.archivesOf(slug);
    const month = archive?.month ?? (this.state.recent && monthOf(record));
    return month && `${namespace}/${archiveName(month)}`;
  }

  /** The records that the index lacks or has wrong, since it is pushed after what it describes. */
  private async corrections(): Promise<IndexChanges> {
    const suspects = await this.suspects();
    const checked = await mapInGroups(SESSIONS_AT_ONCE, suspects, async (slug) =>
      (await this.isIndexedWrongly(slug)) ? slug : undefined,
    );
    const behind = distinct(checked);
    await this.fetch(behind);
    const tips = behind.map((slug) => [slug, this.ready.get(slug) ?? []] as const);
    return (await deriveRecords(this.remote.objects, tips, this.state.tombstones)).records;
  }

  private async suspects(): Promise<string[]> {
    const { refs, index, recent, tombstones, archives } = this.state;
    if (recent)
      return [...refs.sessions].flatMap(([slug, tip]) => (recent.accountsFor(tip) ? [] : slug));
    const deleted = await tombstones.beyond(await index.appliedTombstones());
    const suspects = [
      [...refs.sessions.keys()],
      await Promise.all([...deleted.keys()].map((hashed) => slugOfHashed(index.tree, hashed))),
    ];
    for (const { archive, earlier } of archives) {
      suspects.push([...(await archive.entries(earlier)).keys()]);
    }
    return distinct(suspects.flat());
  }

  private async recordOf(slug: string): Promise<SessionRecord | undefined> {
    const { index, recent } = this.state;
    return (await recent?.index.recordOfSlug(slug)) ?? index.recordOfSlug(slug);
  }

  private async isIndexedWrongly(slug: string): Promise<boolean> {
    const through = (await this.state.tombstones.of(slug)) ?? '';
    if (through === PURGED) return false;
    const record = await this.recordOf(slug);
    if (!record) return true;
    const { live, folded } = await this.locate(slug);
    const isCurrent = live ? live === record.tip : folded.every((tip) => tip === record.tip);
    // The catalog hides a record that starts in deleted time, but later events must still be found.
    return !isCurrent || (record.date <= through && record.end > through);
  }

  private async fetch(slugs: readonly string[]): Promise<void> {
    const unready = distinct(slugs).filter((slug) => !this.ready.has(slug));
    for (const group of inGroupsOf(SESSIONS_AT_ONCE, unready)) {
      const places = await Promise.all(group.map((slug) => this.locate(slug)));
      const unserved = await this.remote.fetchEach(distinct(places.map(({ live }) => live)));
      await this.fetchFolded(places);
      for (const place of places) {
        let tips = await this.readable(place, unserved);
        if (tips.length === 0) tips = await this.lastIndexed(place);
        this.ready.set(place.slug, tips);
      }
    }
  }

  private async locate(slug: string): Promise<Place> {
    const { refs } = this.state;
    const [folded, record] = await Promise.all([
      archivedTips(this.archives, slug),
      this.recordOf(slug),
    ]);
    return { slug, live: refs.sessions.get(slug), folded, indexed: record?.tip };
  }

  /** An old server gives out only what its refs point at, and so the whole archive. */
  private async fetchFolded(places: readonly Place[]): Promise<void> {
    const { remote } = this;
    if (await isServed(remote.fetch(places.flatMap(({ folded }) => folded)))) return;
    const lacking = places.filter(({ folded }) => folded.some((tip) => !remote.objects.has(tip)));
    const holders = await Promise.all(lacking.map(({ slug }) => this.archivesOf(slug)));
    for (const tip of distinct(holders.flat().map((archive) => archive.tip))) {
      await remote.fetchWithHistory(tip).catch((error: unknown) => {
        if (!(error instanceof NotServed)) throw error;
        this.warn(`An archive is skipped. ${error.message}`);
      });
    }
  }

  private readable({ slug, live, folded }: Place, unserved: Map<string, NotServed>) {
    const ref = `${this.state.refs.namespace}/${sessionName(slug)}`;
    return readableTips(this.remote.objects, slug, [live, ...folded], ({ reason }, tip) => {
      const failure = unserved.get(tip);
      if (failure) this.warn(`${ref} is skipped. ${failure.message}`);
      else this.warn(skipNotice(new UnreadableRef(ref, reason)));
    });
  }

  /** Its ref is gone or was overwritten, but the remote may still have the commit. */
  private async lastIndexed({ slug, live, indexed }: Place): Promise<string[]> {
    if (!indexed || indexed === live || !(await isServed(this.remote.fetch([indexed])))) return [];
    return readableTips(this.remote.objects, slug, [indexed]);
  }

  private async archivesOf(slug: string): Promise<Archive[]> {
    const tips = await Promise.all(this.archives.map((archive) => archive.tipsOf(slug)));
    return this.archives.filter((_, position) => tips[position]?.length);
  }
}

async function isServed(fetching: Promise<void>): Promise<boolean> {
  try {
    await fetching;
    return true;
  } catch (error) {
    if (error instanceof NotServed) return false;
    throw error;
  }
}
