import { basename, dirname, resolve } from 'node:path';
import type { FlushOptions, FlushResult } from '../capture/flush.js';
import type { ImportOptions, ImportResult } from '../capture/import.js';
import { hasPendingEvents } from '../capture/spool.js';
import { logDirectory } from '../config/environment.js';
import { messageOf } from '../git/errors.js';
import { Repository } from '../git/repository.js';
import { Catalog } from '../store/catalog.js';
import { currentIndex } from '../store/index/current.js';
import { sessionRef } from '../store/layout.js';
import { ShadowBranch } from '../store/shadow-branch.js';
import type { LogsExport } from './export-logs.js';
import { SessionReader, type SessionSelection } from './session-reader.js';
import type { ShadowBranchInfo, ShadowBranchRow } from './shadow-branches.js';

export interface OpenOptions {
  /** Hears of what was skipped or is still waiting. Each is said once. */
  onWarning?: (warning: string) => void;
}

/** A repository's sessions. Every read first records the events that hooks have left waiting. */
export class Backstory extends SessionReader {
  private readonly warned = new Set<string>();

  constructor(
    readonly repository: Repository,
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

  /** Moves waiting hook events into shadow branches. */
  async flush(options?: FlushOptions): Promise<FlushResult> {
    const { flush } = await import('../capture/flush.js');
    const result = await flush(this.repository, options);
    this.warn(...result.warnings);
    this.warn(...result.problems.map((problem) => `Some events are still waiting. ${problem}`));
    if (result.recorded.length > 0) await this.refreshLogDirectory();
    return result;
  }

  /** Records past sessions from an agent's transcripts. */
  async import(options?: ImportOptions): Promise<ImportResult> {
    const { importSessions } = await import('../capture/import.js');
    if (!options?.dryRun) await this.catchUp();
    const { recorded, ...result } = await importSessions(this.repository, options);
    this.warn(...result.warnings);
    if (recorded.length > 0) await this.refreshLogDirectory();
    return result;
  }

  /** Derives the whole index from the shadow branches again. */
  async reindex(): Promise<{ sessions: number; changed: boolean; skipped: string[] }> {
    await this.catchUp();
    const { rebuildIndex } = await import('../store/index/rebuild.js');
    const { skipped, ...result } = await rebuildIndex(this.repository);
    this.warn(...skipped.map((error) => `${error.message} It is skipped.`));
    return { ...result, skipped: skipped.map(({ ref }) => ref) };
  }

  /** Writes the folder that bots which read files expect. */
  async exportLogs(directory: string, selection?: SessionSelection): Promise<LogsExport> {
    const { exportLogs } = await import('./export-logs.js');
    return exportLogs(
      this,
      resolve(this.repository.cwd, directory),
      await this.sessions(selection),
    );
  }

  async shadowBranches(): Promise<ShadowBranchRow[]> {
    const { shadowBranchRow } = await import('./shadow-branches.js');
    return (await this.query()).map(shadowBranchRow);
  }

  async shadowBranch(name: string): Promise<ShadowBranchInfo> {
    const { shadowBranchInfo } = await import('./shadow-branches.js');
    const session = await this.session(name);
    await session.summary();
    return shadowBranchInfo(this.repository, session.record);
  }

  close(): void {
    this.repository.close();
  }

  protected async catalog(): Promise<Catalog> {
    await this.catchUp();
    return this.storedCatalog();
  }

  private async storedCatalog(): Promise<Catalog> {
    const { tree, unwritten, warnings } = await currentIndex(this.repository);
    this.warn(...warnings);
    return new Catalog(tree, unwritten, (record) =>
      ShadowBranch.open(this.repository.objects, sessionRef(record), record.tip),
    );
  }

  /** What is stored can still be read when nothing can be written. */
  private async catchUp(): Promise<void> {
    if (!hasPendingEvents(this.repository.commonDir)) return;
    await this.flush().catch((error: unknown) => {
      this.warn(`Some events are still waiting. ${messageOf(error)}`);
    });
  }

  private async refreshLogDirectory(): Promise<void> {
    const given = logDirectory();
    if (given === undefined) return;
    try {
      const { exportLogs } = await import('./export-logs.js');
      const sessions = await this.sessionsIn(await this.storedCatalog(), {});
      await exportLogs(this, resolve(this.repository.directory, given), sessions);
    } catch (error) {
      this.warn(`${given} could not be brought up to date: ${messageOf(error)}`);
    }
  }

  private warn(...warnings: string[]): void {
    for (const warning of warnings) {
      if (!this.warned.has(warning)) this.options.onWarning?.(warning);
      this.warned.add(warning);
    }
  }
}

/** Opens the repository that holds `directory`. */
export async function openBackstory(directory = '.', options?: OpenOptions): Promise<Backstory> {
  return new Backstory(await Repository.open(directory), options);
}
