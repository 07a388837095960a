import type { AgentShell } from '../agents/shell.js';
import { BackstoryError } from '../git/errors.js';
import { TreeView } from '../git/tree-view.js';
import { MemoryContext } from '../memory/context.js';
import { Learnings } from '../memory/learnings.js';
import { Ledger } from '../memory/ledger.js';
import { listLearnings, viewsOf, type LearningFilter, type LearningView } from '../memory/listing.js';
import { buildTable } from '../memory/recall/build.js';
import { compose, type Injection } from '../memory/recall/injection.js';
import { matchesForPrompt, NOTES_PER_PROMPT } from '../memory/recall/select.js';
import { recallStamp, tablePath } from '../memory/recall/stamp.js';
import { RecallTable } from '../memory/recall/table.js';
import type { SessionEvent } from '../model/events.js';
import type { Learning, Scope } from '../model/memory/learning.js';
import { IndexTree } from '../store/index/tree.js';
import { Tombstones } from '../store/tombstones.js';
import type { Backstory } from './backstory.js';

/** A repository's learnings and ledger, with the user's global learnings. */
export class Memory {
  private constructor(
    private readonly backstory: Backstory,
    readonly learnings: Learnings,
    readonly ledger: Ledger,
    /** @internal */
    readonly tombstones: Tombstones,
  ) {}

  /** @internal `agent` says that an agent is asking, whatever the environment does. */
  static async open(backstory: Backstory, agent?: AgentShell): Promise<Memory> {
    const { repository } = backstory;
    const [snapshot, context] = await Promise.all([backstory.settle(), MemoryContext.open(repository, agent)]);
    const tombstones = new Tombstones(new TreeView(repository.objects, snapshot.tombstones));
    const sessionDrafts = async () => {
      const { draftsInSessions } = await import('../store/memory/drafts.js');
      const index = await IndexTree.open(repository.objects, (await backstory.settle()).own.index);
      return draftsInSessions(repository, index, tombstones);
    };
    const learnings = new Learnings(context, { sessionDrafts, tombstones });
    return new Memory(backstory, learnings, new Ledger(context), tombstones);
  }

  /** Quotes are read from the sessions, which takes longer. */
  async list(filter: LearningFilter = {}, { quotes = true } = {}): Promise<LearningView[]> {
    return listLearnings(this.learnings, filter, quotes ? await this.eventSource() : undefined);
  }

  async get(name: string, scope?: Scope): Promise<LearningView> {
    return this.view(await this.learnings.find(name, scope));
  }

  async view(learning: Learning): Promise<LearningView> {
    const [view] = await viewsOf(this.learnings, [learning], await this.eventSource());
    if (!view) throw new Error(`${learning.id} has no view`);
    return view;
  }

  /** Exactly what a hook would inject for this prompt, in a context that has been told nothing yet. */
  async recall(prompt: string): Promise<Injection> {
    const table = await this.table();
    return compose(table, matchesForPrompt(table, prompt), { atMost: NOTES_PER_PROMPT });
  }

  /** @internal */
  async table(): Promise<RecallTable> {
    const { repository } = this.backstory;
    const saved = RecallTable.read(tablePath(repository));
    return saved?.stamp === recallStamp(repository) ? saved : buildTable(this.learnings);
  }

  /** Only sessions that are here: listing learnings must not start a fetch for each. */
  private async eventSource() {
    const catalog = await this.backstory.heldCatalog();
    return async (slug: string): Promise<SessionEvent[] | undefined> => {
      const record = await catalog.recordOfSlug(slug);
      try {
        return record && (await (await catalog.supply.open(record)).events());
      } catch (error) {
        if (error instanceof BackstoryError) return undefined;
        throw error;
      }
    };
  }
}
