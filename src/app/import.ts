import { importSessions, type ImportOptions, type ImportResult } from '../capture/import.js';
import { isBundle } from '../git/bundle.js';
import type { Repository } from '../git/repository.js';

/** Tells a bundle from transcripts by its content. */
export async function importFrom(
  repository: Repository,
  options: ImportOptions,
): Promise<ImportResult> {
  const { source, dryRun = false } = options;
  if (source === undefined || !isBundle(source)) {
    const { recorded, ...result } = await importSessions(repository, options);
    return result;
  }
  const { importBundle } = await import('../sync/bundles.js');
  const counts = await importBundle(repository, source, dryRun);
  const ofTranscripts = { events: 0, skippedLines: { torn: 0, unknown: 0 }, elsewhere: [] };
  return { dryRun, searched: [source], ...counts, ...ofTranscripts, warnings: [] };
}
