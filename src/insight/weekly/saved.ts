/** A saved weekly report quotes sessions and learnings, so it ends with a list of them. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { listIfPresent, readIfPresent, writePrivateFile } from '../../base/private-files.js';
import { backstoryHome } from '../../config/environment.js';
import type { Repository } from '../../git/repository.js';
import { hasPurge, type Deletions } from '../../store/deletions.js';

const SOURCES = /^<!-- Sources: (.*) -->$/m;
const FIRST_DAY = /\d{4}-\d\d-\d\d/;

/** With no repository it is saved in the user's home. `sources` are slugs. Returns its path. */
export function saveWeekly(
  repository: Repository | undefined,
  report: { day: string; markdown: string; sources: readonly string[] },
): string {
  const folder = repository?.privatePath('weekly') ?? join(backstoryHome(), 'weekly');
  const path = join(folder, `${report.day}.md`);
  writePrivateFile(path, `${report.markdown}\n<!-- Sources: ${report.sources.join(' ')} -->\n`);
  return path;
}

export function pruneWeekly(folder: string, deletions: Deletions): void {
  for (const path of listIfPresent(folder).map((name) => join(folder, name))) {
    if (mayQuoteDeleted(readIfPresent(path) ?? '', deletions)) rmSync(path, { force: true });
  }
}

function mayQuoteDeleted(report: string, deletions: Deletions): boolean {
  const sources = SOURCES.exec(report)?.[1];
  if (sources !== undefined) return sources.split(' ').some((slug) => deletions.newlyOf(slug));
  // The first release wrote no list. Its title starts with the first day that it covers.
  return hasPurge(deletions) || deletions.latest >= (FIRST_DAY.exec(report)?.[0] ?? '~');
}
