import type { AgentShell } from '../agents/shell.js';
import type { FlushOptions } from '../capture/flush.js';
import type { Repository } from '../git/repository.js';
import type { Catalog } from '../store/catalog.js';

/** What sharing needs of an open repository. `Clone`, which reads through sync, has it all. */
export interface SyncedClone {
  readonly repository: Repository;
  /** Undefined when a person is asking. */
  readonly agent: AgentShell | undefined;
  requirePerson(action: string): void;
  catchUp(options?: FlushOptions): Promise<void>;
  wholeCatalog(): Promise<Catalog>;
  maintain(): Promise<void>;
  remember(): Promise<void>;
}
