import { resolve } from 'node:path';
import { adapterNamed } from '../agents/registry.js';
import { importSessions, nothingImported } from '../capture/import.js';
import type { ImportOptions, ImportResult } from '../capture/import.js';
import { isStaged } from '../capture/pull/provenance.js';
import { isBundle } from '../git/bundle.js';
import type { Repository } from '../git/repository.js';

/** Tells a bundle, and what `pull` staged, from transcripts by their content. */
export async function importFrom(
  repository: Repository,
  options: ImportOptions,
): Promise<ImportResult> {
  if (options.agent !== undefined) adapterNamed(options.agent);
  const source = options.source === undefined ? undefined : resolve(repository.cwd, options.source);
  if (source !== undefined && isStaged(source)) {
    const { importStaged } = await import('./import-staged.js');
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
