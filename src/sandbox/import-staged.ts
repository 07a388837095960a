import { join } from 'node:path';
import { BackstoryError } from '../base/errors.js';
import { oneLine } from '../base/text.js';
import {
  importCandidates,
  type ImportOptions,
  type ImportResult,
  type Outcomes,
} from '../capture/import.js';
import { isSlug } from '../events/session-key.js';
import type { Repository } from '../git/repository.js';
import { importBundle, type BundleImport } from '../sync/bundles.js';
import { withhold } from '../sync/private.js';
import { placeStaged } from './placement.js';
import { readProvenance } from './provenance.js';

/** Imports what belongs to this repository of a folder that `pull` staged. */
export async function importStaged(
  repository: Repository,
  folder: string,
  options: ImportOptions & { isNamed: boolean },
): Promise<ImportResult> {
  const provenance = readProvenance(folder);
  const { ours, find } = await placeStaged(repository, folder, provenance, options);
  const marked = ours.flatMap((checkout) => checkout.private).filter(isSlug);
  if (!options.dryRun) await withhold(repository, marked);

  const outcomes: Outcomes = new Map();
  const failed: BundleImport['failed'] = [];
  for (const { path, refs } of ours) {
    if (refs === undefined) continue;
    try {
      const merged = await importBundle(repository, join(folder, refs), { ...options, outcomes });
      failed.push(...merged.failed);
    } catch (error) {
      if (!(error instanceof BackstoryError)) throw error;
      failed.push({ id: `The shadow refs of ${path}`, problem: error.message });
    }
  }
  const { recorded, ...result } = await importCandidates(repository, options, find, outcomes);
  for (const { path } of provenance.checkouts.filter((each) => each.refs && !ours.includes(each))) {
    result.warnings.push(
      `The shadow refs of ${oneLine(path)} were not imported, since it has no commit of this repository. To take them, name it with --from-root.`,
    );
  }
  return { ...result, searched: [folder], failed: [...failed, ...result.failed] };
}
