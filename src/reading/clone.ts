import { basename, dirname, resolve } from 'node:path';
import { agentShell, type AgentShell, requirePerson } from '../agents/shell.js';
import { messageOf } from '../base/errors.js';
import type { FlushOptions, FlushResult } from '../capture/flush.js';
import type { ImportResult } from '../capture/import.js';
import { hasPendingEvents } from '../capture/spool.js';
import { logDirectory } from '../config/environment.js';
import { Repository } from '../git/repository.js';
import type { Catalog, Hides } from '../store/catalog.js';
import { commandRules } from '../store/command-rules.js';
import type { Deletions } from '../store/deletions.js';
import { markOf } from '../store/index/recent.js';
import {
  type CatalogOptions,
  LocalSessions,
  type MissingSession,
} from '../store/local-sessions.js';
import { currentSnapshot, type Snapshot, withoutIndexes } from '../store/snapshot.js';
import type { Gap } from '../sync/history.js';
import type { SyncOptions } from '../sync/round.js';
import { recordFilter } from './filters.js';
import { SessionReader, sessionsIn } from './session-reader.js';

export interface OpenOptions {
  /** Hears of what was skipped or is still waiting. Each is said once. */
  onWarning?: (warning: string) => void;
  /** @internal How the index of older sessions is fetched, when a reading needs it. */
  network?: Pick<SyncOptions, 'interactive' | 'onProgress'>;
  /** @internal Says that an agent is asking, whatever the environment does. */
  agent?: AgentShell;
  /** @internal Says that a person is, as in a prompt that a hook answers. */
  isPerson?: boolean;
}

/** Takes deleted sessions out of the local files, which the features above this folder own. */
export type AfterDeletion = (repository: Repository, deletions: Deletions) => Promise<void>;

/**
 * An open repository, which is all that a feature needs. Every read first records the events that
 * hooks have left waiting, and follows deletions.
 */
export class Clone extends SessionReader {
  private readonly warned = new Set<string>();

  constructor(
    readonly repository: Repository,
    private readonly afterDeletion: AfterDeletion,
    private readonly options: OpenOptions = {},
  ) {
    super(repository);
  }

  /** The name of the repository's folder. */
  get project(): string {
    const { commonDir } = this.repository;
    const name = basename(commonDir);
    return name.startsWith('.') ? basename(dirname(commonDir)) : name.replace(/\.git$/, '');
  }

  /** @internal Undefined when a person is asking. */
  get agent(): AgentShell | undefined {
    return this.options.isPerson ? undefined : (this.options.agent ?? agentShell());
  }

  /** Moves waiting hook events into shadow branches. */
  async flush(options?: FlushOptions): Promise<FlushResult> {
    const { flush } = await import('../capture/flush.js');
    const result = await flush(this.repository, options);
    this.warn(...result.warnings);
    this.warn(...result.problems.map((problem) => `Some events are still waiting. ${problem}`));
    if (result.recorded.length > 0) await this.afterRecording();
    return result;
  }

  close(): void {
    this.repository.close();
  }

  /** @internal For whatever publishes or destroys. */
  requirePerson(action: string): void {
    requirePerson(action, this.agent);
  }

  /** @internal Which sessions are kept from the agent that is asking, if any are. */
  async hidden(): Promise<Hides | undefined> {
    const { agent, repository } = this;
    return (
      agent && (await import('../sync/hidden-from-agent.js')).hiddenFromAgent(repository, agent)
    );
  }

  /** @internal What is stored can still be read when nothing can be written. */
  async catchUp(options?: FlushOptions): Promise<void> {
    if (!hasPendingEvents(this.repository.commonDir)) return;
    await this.flush(options).catch((error: unknown) => {
      this.warn(`Some events are still waiting. ${messageOf(error)}`);
    });
  }

  /** @internal Brings the index, and all else that is derived, into step with the refs. */
  async settle(): Promise<Snapshot> {
    const snapshot = await currentSnapshot(this.repository);
    this.warn(...snapshot.warnings);
    if (snapshot.tombstones ?? snapshot.copies.some(({ tombstones }) => tombstones)) {
      const { followDeletions } = await import('../store/deletions.js');
      const tidy = (deletions: Deletions) => this.afterDeletion(this.repository, deletions);
      await followDeletions(this.repository, snapshot, tidy).catch((error: unknown) => {
        this.warn(`Copies of deleted sessions could not be removed: ${messageOf(error)}`);
      });
    }
    return snapshot;
  }

  /** @internal */
  async afterImport({ imported, updated, warnings, dryRun }: ImportResult): Promise<void> {
    this.warn(...warnings);
    if (dryRun) return;
    await this.remember();
    if (imported + updated > 0) await this.afterRecording();
  }

  /** @internal Settles, and folds this clone's own sessions if that is due. */
  async maintain(): Promise<void> {
    const { own } = await this.settle();
    await (
      await import('../store/fold-when-due.js')
    ).foldWhenDue(this.repository, own.liveSessions);
  }

  /** @internal The sessions that are here, of which none needs fetching. */
  async heldCatalog({ whole = false } = {}): Promise<Catalog> {
    const snapshot = await this.settle();
    const copies = snapshot.copies.map(withoutIndexes);
    return this.catalogOf({ ...snapshot, copies }, whole ? undefined : await this.hidden());
  }

  /** @internal Fetches the whole index, if sessions that began at or after `since` may be missing here. */
  async fetchHistory(since = ''): Promise<void> {
    const gaps = (await this.gaps(await this.settle())).filter(
      ({ older }) => older.through >= since,
    );
    if (gaps.length === 0) return;
    const { fetchHistory } = await import('../sync/history.js');
    this.warn(...(await fetchHistory(this.repository, gaps, this.options.network)));
  }

  /** @internal How many sessions are known of, with those whose index was not fetched. It fetches nothing. */
  async countSessions(): Promise<number> {
    await this.catchUp();
    const snapshot = await this.settle();
    const catalog = await LocalSessions.catalog(
      this.repository,
      snapshot,
      await this.readingOptions(await this.hidden()),
    );
    const known = await catalog.query({ limit: Infinity, accepts: () => true });
    let count = known.length;
    for (const { manifest, older } of await this.gaps(snapshot)) {
      const counted = new Set(manifest.others);
      count += older.count - known.filter(({ tip }) => counted.has(markOf(tip))).length;
    }
    return count;
  }

  /** @internal */
  warn(...warnings: string[]): void {
    for (const warning of warnings) {
      if (!this.warned.has(warning)) this.options.onWarning?.(warning);
      this.warned.add(warning);
    }
  }

  /** @internal Puts it among those that `--global` looks at. */
  async remember(): Promise<void> {
    (await import('../config/known-repositories.js')).rememberRepository(this.repository);
  }

  protected async catalog(): Promise<Catalog> {
    await this.catchUp();
    return this.catalogOf(await this.settle(), await this.hidden());
  }

  /** @internal With the sessions that are hidden from an agent too. */
  async wholeCatalog(): Promise<Catalog> {
    await this.catchUp();
    return this.catalogOf(await this.settle());
  }

  private async catalogOf(snapshot: Snapshot, hides?: Hides): Promise<Catalog> {
    const { repository } = this;
    const options = await this.readingOptions(hides);
    const load = async () => {
      await this.fetchHistory();
      return LocalSessions.parts(repository, await this.settle(), options);
    };
    const through = (await this.gaps(snapshot))
      .map(({ older }) => older.through)
      .sort()
      .at(-1);
    const older = through === undefined ? undefined : { through, load };
    return LocalSessions.catalog(repository, snapshot, { ...options, older });
  }

  private async readingOptions(hides: Hides | undefined): Promise<CatalogOptions> {
    const fetchMissing = async (missing: MissingSession[]) => {
      const { fetchMissing } = await import('../sync/fetch-missing.js');
      this.warn(...(await fetchMissing(this.repository, missing)));
    };
    const onWarning = (warning: string) => this.warn(warning);
    return { fetchMissing, onWarning, hides, rules: await commandRules(this.repository) };
  }

  private async gaps(snapshot: Snapshot): Promise<Gap[]> {
    if (snapshot.copies.every(({ recent, index }) => index ?? !recent)) return [];
    return (await import('../sync/history.js')).gapsIn(this.repository, snapshot);
  }

  private async afterRecording(): Promise<void> {
    await this.refreshLogDirectory();
    await (await import('../sync/tidy-objects.js')).tidyObjects(this.repository);
  }

  private async refreshLogDirectory(): Promise<void> {
    const given = logDirectory();
    if (given === undefined) return;
    try {
      const { exportLogs } = await import('./export-logs.js');
      // Only what is here: a flush must not start fetching.
      const catalog = await this.heldCatalog({ whole: true });
      const records = await catalog.query(await recordFilter({}));
      await exportLogs(
        this,
        resolve(this.repository.directory, given),
        sessionsIn(catalog, records),
      );
    } catch (error) {
      this.warn(`${given} could not be brought up to date: ${messageOf(error)}`);
    }
  }
}
