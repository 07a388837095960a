import { distinct, mapInGroups } from '../base/groups.js';
import { authorOf } from '../config/config.js';
import type { Remote } from '../config/remotes.js';
import { sessionSlug } from '../events/session-key.js';
import type { GitConfig, Repository } from '../git/repository.js';
import { archivedTips, monthOf } from '../store/archive.js';
import type { Holdings } from '../store/holdings.js';
import { reconcile } from '../store/index/reconcile.js';
import type { SessionRecord } from '../store/index/record.js';
import { IndexTree } from '../store/index/tree.js';
import { ownSessionTest } from '../store/ownership.js';
import { copyNamespace } from '../store/ref-set.js';
import { unlessUnreadable } from '../store/stored-json.js';
import { SharingPolicy } from './sharing-policy.js';

/** Where this user's sessions stand with one remote, as of the last sync. By id. */
export interface Standing {
  shared: string[];
  /** With something that the remote does not have yet. */
  unshared: string[];
  private: string[];
  beforeConsent: string[];
}

const LOOKUPS_AT_ONCE = 1000;

/** The sessions that were recorded or imported in this clone. */
export class OwnSessions {
  private constructor(
    private readonly repository: Repository,
    private readonly held: Holdings,
    readonly policy: SharingPolicy,
    private readonly isOwn: (record: SessionRecord) => boolean,
  ) {}

  static async open(repository: Repository, git: GitConfig): Promise<OwnSessions> {
    const store = await reconcile(repository);
    const policy = new SharingPolicy(repository, git, store);
    return new OwnSessions(
      repository,
      store.held,
      policy,
      ownSessionTest(repository, authorOf(git)),
    );
  }

  async records(): Promise<SessionRecord[]> {
    const folded = await Promise.all(this.held.archives.map((archive) => archive.entries()));
    const slugs = [this.held.refs.own.sessions, ...folded].flatMap((each) => [...each.keys()]);
    const records = await mapInGroups(LOOKUPS_AT_ONCE, distinct(slugs), (slug) =>
      this.policy.recordOf(slug),
    );
    return distinct(records).filter(this.isOwn);
  }

  async standing({ name, consent }: Remote): Promise<Standing> {
    const tipsThere = await this.remoteTips(name);
    const standing: Standing = { shared: [], unshared: [], private: [], beforeConsent: [] };
    await mapInGroups(LOOKUPS_AT_ONCE, await this.records(), async (record) => {
      const [own, there] = await Promise.all([
        this.held.ownTips(sessionSlug(record)),
        tipsThere(record),
      ]);
      let state: keyof Standing = 'unshared';
      if (await this.policy.isPrivate(record)) state = 'private';
      else if (there.includes(record.tip) && own.some((tip) => there.includes(tip)))
        state = 'shared';
      else if (consent && (await this.policy.whyWithheld(record, consent))) state = 'beforeConsent';
      standing[state].push(record.id);
    });
    return standing;
  }

  /** Says which versions of a session a remote is known to hold. */
  async remoteTips(remote: string): Promise<(record: SessionRecord) => Promise<string[]>> {
    const { objects } = this.repository;
    const copy = this.held.refs.copies.find(({ namespace }) => namespace === copyNamespace(remote));
    const index = await unlessUnreadable(IndexTree.open(objects, copy?.index));
    const archives = (await index?.listedArchives()) ?? [];
    return async (record) => {
      const slug = sessionSlug(record);
      const folded = await archivedTips(
        archives.filter(({ month }) => month === monthOf(record)),
        slug,
      );
      return distinct([
        copy?.sessions.get(slug),
        (await index?.recordOfSlug(slug))?.tip,
        ...folded,
      ]);
    };
  }
}
