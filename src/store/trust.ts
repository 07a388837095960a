/** Whose data may act here: which remotes are merged, and what may reach this user's agent. */
import { voucherOf } from '../base/identity.js';
import type { Config } from '../config/config.js';
import { syncedRemotes, type Remote } from '../config/remotes.js';
import { sessionSlug } from '../events/session-key.js';
import type { GitConfig, Repository } from '../git/repository.js';
import type { Catalog } from './catalog.js';
import type { SessionRecord } from './index/record.js';
import { IndexTree } from './index/tree.js';
import { NAMESPACE } from './layout.js';
import type { Scope } from './memory/learning.js';
import type { Item } from './memory/log.js';
import { isCopyOf, type RefSet } from './ref-set.js';
import { unlessUnreadable } from './stored-json.js';

type Vouched = Pick<Item, 'vouchedBy'>;

/** What telling a session's source needs of an open repository. */
interface Sources {
  settle(): Promise<{ copies: readonly Pick<RefSet, 'namespace' | 'index' | 'recent'>[] }>;
  heldCatalog(): Promise<Pick<Catalog, 'supply'>>;
}

/** Their deletions and memory are merged, and they are fetched unasked. */
export function trustedRemotes(git: GitConfig): Remote[] {
  return syncedRemotes(git).filter(({ trusted }) => trusted);
}

/** Those of our copies of remotes' refs that come from a trusted one. */
export function trustedCopies<Copy extends { namespace: string }>(
  git: GitConfig,
  copies: readonly Copy[],
): Copy[] {
  const remotes = trustedRemotes(git);
  return copies.filter(({ namespace }) => remotes.some(({ name }) => isCopyOf(namespace, name)));
}

/** With `memory.trust: mine`, only what this user wrote or accepted reaches their agent. */
export class Trust {
  constructor(
    private readonly git: GitConfig,
    private readonly setting: Config['memory']['trust'],
    private readonly memory: { repository: Repository; isVouchedByUser(item: Vouched): boolean },
  ) {}

  /** The global tier is the user's own. */
  ofLearning(learning: Vouched & { scope?: Scope }): boolean {
    return learning.scope === 'global' || this.ofAuthors(learning);
  }

  /** An agent's proposal is told only to the agents of the person whose agent wrote it. */
  ofWork(item: Item): boolean {
    return item.isProposal ? this.memory.isVouchedByUser(item) : this.ofAuthors(item);
  }

  /** A session is also judged by the remote that it came from. */
  async ofSessions(sources: Sources): Promise<(record: SessionRecord) => Promise<boolean>> {
    const { copies } = await sources.settle();
    const trusted = trustedCopies(this.git, copies);
    const namespaces = [NAMESPACE, ...trusted.map(({ namespace }) => namespace)];
    const { supply } = await sources.heldCatalog();

    return async (record) => {
      const slug = sessionSlug(record);
      if (!this.ofAuthors({ vouchedBy: [voucherOf(record.author, slug)] })) return false;
      if (trusted.length === copies.length) return true;
      const ref = await supply.refOf(record);
      if (ref) return namespaces.some((namespace) => ref.startsWith(`${namespace}/`));
      for (const tip of trusted.flatMap(({ index, recent }) => [recent, index])) {
        const tree = await unlessUnreadable(IndexTree.open(this.memory.repository.objects, tip));
        if ((await tree?.recordOfSlug(slug))?.tip === record.tip) return true;
      }
      return false;
    };
  }

  private ofAuthors(item: Vouched): boolean {
    return this.setting === 'team' || this.memory.isVouchedByUser(item);
  }
}
