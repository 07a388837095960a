import { resolve } from 'node:path';
import { adapterNamed } from '../agents/registry.js';
import {
  importSessions,
  nothingImported,
  type ImportOptions,
  type ImportResult,
} from '../capture/import.js';
import { isBundle } from '../git/bundle.js';
import type { Repository } from '../git/repository.js';
import type { Clone } from '../reading/clone.js';
import { isStaged } from '../sandbox/provenance.js';

export async function importInto(clone: Clone, options: ImportOptions): Promise<ImportResult> {
  if (!options.dryRun) await clone.catchUp();
  const result = await importFrom(clone.repository, options);
  await clone.afterImport(result);
  return result;
}

/** Three features import: it tells a bundle, and what `pull` staged, from transcripts by their content. */
async function importFrom(repository: Repository, options: ImportOptions): Promise<ImportResult> {
  if (options.agent !== undefined) adapterNamed(options.agent);
  const source = options.source === undefined ? undefined : resolve(repository.cwd, options.source);
  if (source !== undefined && isStaged(source)) {
    const { importStaged } = await import('../sandbox/import-staged.js');
    return importStaged(repository, source, { ...options, isNamed: true });
  }
  if (source !== undefined && isBundle(source)) {
    const { importBundle } = await import('../sync/bundles.js');
    const counts = await importBundle(repository, source, options);
    return { ...nothingImported(options), searched: [source], ...counts };
  }
  const { recorded, ...result } = await importSessions(repository, { ...options, source });
  return result;
}
