import { distinct, mapInGroups } from '../base/groups.js';
import { authorOf } from '../config/config.js';
import type { Remote } from '../config/remotes.js';
import { sessionSlug } from '../events/session-key.js';
import type { GitConfig, Repository } from '../git/repository.js';
import type { Holdings } from '../store/holdings.js';
import { reconcile } from '../store/index/reconcile.js';
import type { SessionRecord } from '../store/index/record.js';
import { ownSessionTest } from '../store/ownership.js';
import { SharingPolicy } from './sharing-policy.js';

/** Where this user's sessions stand with one remote, as of the last sync. */
export interface Standing {
  shared: SessionRecord[];
  /** With something that the remote does not have yet. */
  unshared: SessionRecord[];
  private: SessionRecord[];
  beforeConsent: SessionRecord[];
  /** No code of theirs has been pushed. */
  notPushed: SessionRecord[];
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

  /** `alsoPushed` are commits that count as being on every remote. */
  static async open(
    repository: Repository,
    git: GitConfig,
    alsoPushed?: readonly string[],
  ): Promise<OwnSessions> {
    const store = await reconcile(repository);
    const policy = new SharingPolicy(repository, git, store, alsoPushed);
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
    const standing: Standing = {
      shared: [],
      unshared: [],
      private: [],
      beforeConsent: [],
      notPushed: [],
    };
    await mapInGroups(LOOKUPS_AT_ONCE, await this.records(), async (record) => {
      const [own, there] = await Promise.all([
        this.held.ownTips(sessionSlug(record)),
        this.policy.tipsOn(name, record),
      ]);
      let state: keyof Standing = 'unshared';
      if (await this.policy.isPrivate(record)) state = 'private';
      else if (there.includes(record.tip) && own.some((tip) => there.includes(tip)))
        state = 'shared';
      else if (consent) {
        const reason = await this.policy.whyWithheld(record, { name, consent });
        if (reason) state = reason === 'not-pushed' ? 'notPushed' : 'beforeConsent';
      }
      standing[state].push(record);
    });
    return standing;
  }
}
