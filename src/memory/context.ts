import { agentShell, type AgentShell, requirePerson } from '../agents/shell.js';
import { BackstoryError, UsageError } from '../base/errors.js';
import { distinct } from '../base/groups.js';
import { redactorFor } from '../capture/redaction.js';
import { authorOf, type Config, loadConfig } from '../config/config.js';
import type { GitConfig, Repository } from '../git/repository.js';
import type { Redact } from '../redact/redactor.js';
import type { Citation } from '../store/memory/fields.js';
import type { Learning, Scope } from '../store/memory/learning.js';
import type { Item } from '../store/memory/log.js';
import { MemoryStore } from '../store/memory/store.js';
import { Trust } from '../store/trust.js';
import { createGlobalRepository, openGlobalRepository } from './global-store.js';
import type { RecordedActions } from './guards/recorded.js';
import {
  acting,
  type Judged,
  type Pinned,
  pinnedOnDefaultBranch,
  type Reach,
  reachUnder,
} from './pinned/in-force.js';

const IDS_NAMED = 5;

/** Who is using the memory, where, and with what settings. */
export class MemoryContext {
  readonly user: string;
  readonly project: MemoryStore;
  /** @internal */
  readonly trust: Trust;
  /** @internal What a new guard is tried on. */
  recordedActions: (() => Promise<RecordedActions>) | undefined;
  private global: MemoryStore | undefined;
  private pinnedRules: Promise<Pinned> | undefined;
  private redactor: Promise<Redact> | undefined;

  private constructor(
    readonly repository: Repository,
    readonly git: GitConfig,
    readonly config: Config,
    /** Set when an agent, and not a person, is the one asking. */
    readonly agent: AgentShell | undefined,
  ) {
    this.user = authorOf(git);
    this.project = new MemoryStore(repository, this.user);
    this.trust = new Trust(git, config.memory.trust, this.project);
  }

  /** `agent` is null where a person is asking, whatever the environment says. */
  static async open(
    repository: Repository,
    agent: AgentShell | null | undefined = agentShell(),
    load = loadConfig,
  ) {
    const git = await repository.config();
    return new MemoryContext(
      repository,
      git,
      await load(repository.workTree, git),
      agent ?? undefined,
    );
  }

  /** Undefined for a global tier that has never been used. */
  async storeIfAny(scope: Scope): Promise<MemoryStore | undefined> {
    if (scope === 'project') return this.project;
    const repository = this.global?.repository ?? (await openGlobalRepository());
    return repository && (this.global ??= new MemoryStore(repository, this.user));
  }

  async store(scope: Scope): Promise<MemoryStore> {
    const existing = await this.storeIfAny(scope);
    return existing ?? (this.global = new MemoryStore(await createGlobalRepository(), this.user));
  }

  /** @internal The rules on the default branch. */
  pinned(): Promise<Pinned> {
    return (this.pinnedRules ??= pinnedOnDefaultBranch(this.repository, this.git));
  }

  /** @internal Says how each learning reaches this user's agent. */
  async reach(): Promise<(learning: Judged) => Reach> {
    return reachUnder(await this.pinned(), {
      isOwn: (learning) => this.project.isVouchedByUser(learning),
      isTrusted: (learning) => this.trust.ofLearning(learning),
    });
  }

  /** @internal Of these, the ones that reach this user's agent, with the pinned rules. */
  async acting(learnings: readonly Learning[]): Promise<Learning[]> {
    return acting(learnings, await this.pinned(), await this.reach());
  }

  /** Nothing reaches git unredacted, whoever typed it. */
  redact(): Promise<Redact> {
    return (this.redactor ??= redactorFor(this.repository.workTree, this.config));
  }

  /** Ends the git process of the global tier. The project's repository is its opener's to close. */
  close(): void {
    this.global?.repository.close();
  }

  requirePerson(action: string, subject = 'a learning'): void {
    if (this.agent) requirePerson(`${action} ${subject}`, this.agent);
  }

  /** Where an agent that is asking is at work, as evidence, if it says. */
  get currentSession(): Citation[] | undefined {
    const session = this.agent?.session;
    return session && [{ agent: session.agent, session: session.id }];
  }

  /** @deprecated An internal, which gets nothing new. */
  mayTell(item: Item): boolean {
    return this.trust.ofWork(item);
  }

  /** @deprecated An internal, which gets nothing new. */
  trusts(item: Pick<Item, 'vouchedBy'>): boolean {
    return this.trust.ofLearning(item);
  }
}

/** The first of the items whose id starts with `name`, in any letter case, if they are all one id. */
export function itemNamed<Named extends { id: string }>(
  items: readonly Named[],
  name: string,
  listCommand: string,
): Named {
  const start = name.trim().toLowerCase();
  if (start.length < 2) throw new UsageError(`"${name}" is too short for an id.`);
  const fitting = items.filter(({ id }) => id.toLowerCase().startsWith(start));
  const ids = distinct(fitting.map(({ id }) => id));
  const [item] = fitting;
  if (item && ids.length === 1) return item;
  if (!item)
    throw new BackstoryError(
      `Nothing has an id that starts with "${name}".`,
      `See them with: ${listCommand}`,
    );
  throw new BackstoryError(
    `"${name}" fits ${ids.length} ids, such as ${ids.slice(0, IDS_NAMED).join(', ')}.`,
    'Give more of the id.',
  );
}
