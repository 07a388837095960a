import { statSync } from 'node:fs';
import { join } from 'node:path';
import { listIfPresent, unlessMissing } from '../base/private-files.js';
import type { Repository } from './repository.js';

/** A second change within one tick of the file system's clock would leave the same stamp. */
const CLOCK_TICK_MS = 50;
const COARSE_CLOCK_TICK_MS = 2000;

/**
 * A value that changes whenever a ref under a prefix does, at a cost that does not grow with their
 * number: git replaces a ref by renaming a file, which changes the time of its folder. Refs must
 * lie at most the given depth down. Undefined when a change is too recent to be told from the next.
 */
export function refStamp(
  repository: Repository,
  depthByPrefix: Readonly<Record<string, number>>,
): string | undefined {
  const { commonDir } = repository;
  const watched = [
    join(commonDir, 'packed-refs'),
    join(commonDir, 'reftable', 'tables.list'),
    ...Object.entries(depthByPrefix).flatMap(([prefix, depth]) =>
      foldersBelow(join(commonDir, prefix), depth),
    ),
  ];
  const stamps: string[] = [];
  for (const path of watched) {
    const stats = unlessMissing(() => statSync(path));
    if (!stats) continue;
    const tick = stats.ctimeMs % 1000 === 0 ? COARSE_CLOCK_TICK_MS : CLOCK_TICK_MS;
    if (Math.abs(Date.now() - stats.ctimeMs) < tick) return undefined;
    stamps.push(`${stats.ino}:${stats.ctimeMs}:${stats.size}`);
  }
  return stamps.join(' ');
}

function foldersBelow(folder: string, depth: number): string[] {
  if (depth === 0) return [folder];
  const below = listIfPresent(folder).flatMap((name) =>
    foldersBelow(join(folder, name), depth - 1),
  );
  return [folder, ...below];
}
