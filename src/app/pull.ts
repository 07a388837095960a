import { resolve } from 'node:path';
import { resolveLinks } from '../capture/checkouts.js';
import type { ImportOptions, ImportResult } from '../capture/import.js';
import type { Provenance } from '../capture/pull/provenance.js';
import { stage } from '../capture/pull/stage.js';
import { pullSettings, type PullTarget } from '../config/pull.js';
import { BackstoryError, messageOf } from '../git/errors.js';
import type { Backstory } from './backstory.js';
import { importStaged } from './import-staged.js';

export interface PullOptions extends Pick<ImportOptions, 'fromRoots' | 'raw'> {
  /** Stage, and import nothing. */
  checkpoint?: boolean;
  /** The targets were not picked by hand: take only sessions that are shown to be this repository's. */
  all?: boolean;
  onProgress?: (step: string) => void;
}

export interface PulledSandbox extends Provenance {
  /** Where it is staged. */
  folder: string;
  /** Absent for a checkpoint, and where the import failed as a whole. */
  import?: ImportResult;
}

export interface PullResult {
  /** Nothing failed, and no gap is a loss. */
  complete: boolean;
  pulled: PulledSandbox[];
  /** Targets that could not be staged, or not be imported. */
  failed: (PullTarget & { problem: string })[];
}

export async function pull(
  backstory: Backstory,
  targets: readonly PullTarget[],
  options: PullOptions,
): Promise<PullResult> {
  const { repository } = backstory;
  const { checkpoint, all, onProgress, ...importing } = options;
  const { stagingDir, warnings } = await pullSettings(repository);
  backstory.warn(...warnings);

  const pulled: PulledSandbox[] = [];
  const failed: PullResult['failed'] = [];
  for (const { kind, name: given } of targets) {
    const name = kind === 'dir' ? resolveLinks(resolve(repository.cwd, given)) : given;
    try {
      onProgress?.(`Staging ${kind} ${name}`);
      const { folder, provenance } = await stage(repository, { kind, name }, stagingDir);
      const sandbox: PulledSandbox = { folder, ...provenance };
      pulled.push(sandbox);
      if (checkpoint) continue;
      onProgress?.(`Importing ${kind} ${name}`);
      sandbox.import = await importStaged(repository, folder, { ...importing, isNamed: !all });
      backstory.warn(...sandbox.import.warnings);
      await backstory.afterImport(sandbox.import);
    } catch (error) {
      failed.push({ kind, name, problem: messageOf(error) });
    }
  }
  const isWhole = (sandbox: PulledSandbox) =>
    !sandbox.gaps.some(({ lost }) => lost) && !sandbox.import?.failed.length;
  return { complete: failed.length === 0 && pulled.every(isWhole), pulled, failed };
}

export async function checkpointConfigured(backstory: Backstory, options: PullOptions) {
  const { checkpointTargets, warnings } = await pullSettings(backstory.repository);
  backstory.warn(...warnings);
  if (checkpointTargets.length === 0) {
    throw new BackstoryError(
      'pull.checkpointTargets names no sandbox.',
      'Add one: git config --add backstory.pull.checkpointTargets docker:<name>',
    );
  }
  return pull(backstory, checkpointTargets, { ...options, checkpoint: true });
}
