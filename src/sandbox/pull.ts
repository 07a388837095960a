import { resolve } from 'node:path';
import { BackstoryError, messageOf } from '../base/errors.js';
import { resolveLinks } from '../capture/checkouts.js';
import type { ImportOptions, ImportResult } from '../capture/import.js';
import { pullSettings } from '../config/pull.js';
import type { PullTarget } from '../config/schema.js';
import type { Clone } from '../reading/clone.js';
import { importStaged } from './import-staged.js';
import type { Provenance } from './provenance.js';
import { stage } from './stage.js';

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
  clone: Clone,
  targets: readonly PullTarget[],
  options: PullOptions,
): Promise<PullResult> {
  const { repository } = clone;
  const { checkpoint, all, onProgress, ...importing } = options;
  if (!checkpoint) await clone.catchUp();
  const { stagingDir, warnings } = await pullSettings(repository);
  clone.warn(...warnings);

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
      await clone.afterImport(sandbox.import);
    } catch (error) {
      failed.push({ kind, name, problem: messageOf(error) });
    }
  }
  const isWhole = (sandbox: PulledSandbox) =>
    !sandbox.gaps.some(({ lost }) => lost) && !sandbox.import?.failed.length;
  return { complete: failed.length === 0 && pulled.every(isWhole), pulled, failed };
}

export async function checkpointConfigured(clone: Clone, options: PullOptions) {
  const { checkpointTargets, warnings } = await pullSettings(clone.repository);
  clone.warn(...warnings);
  if (checkpointTargets.length === 0) {
    throw new BackstoryError(
      'pull.checkpointTargets names no sandbox.',
      'Add one: git config --add backstory.pull.checkpointTargets docker:<name>',
    );
  }
  return pull(clone, checkpointTargets, { ...options, checkpoint: true });
}
