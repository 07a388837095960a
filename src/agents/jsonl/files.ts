import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { unlessMissing } from '../../base/private-files.js';

export function isFile(path: string): boolean {
  return statsOf(path)?.isFile() ?? false;
}

export function isFolder(path: string): boolean {
  return statsOf(path)?.isDirectory() ?? false;
}

/** Also undefined for a path that leads through a file. */
function statsOf(path: string) {
  return unlessMissing(() => statSync(path, { throwIfNoEntry: false }));
}

/** The files with this ending in a folder, and in as many levels of folders below it, by name. */
export function filesIn(folder: string, ending: string, levels = 0): string[] {
  if (!isFolder(folder)) return [];
  const entries = readdirSync(folder, { withFileTypes: true });
  const paths = entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return levels > 0 ? filesIn(path, ending, levels - 1) : [];
    return entry.name.endsWith(ending) && isFile(path) ? [path] : [];
  });
  return paths.sort();
}

/**
 * The files to look at in what the user named: that file, the agent's own folder if one of `below`
 * leads to it, or else the folder itself.
 */
export function candidatesIn(
  source: string,
  layout: { below: readonly string[]; ending: string; levels: number },
): string[] {
  if (isFile(source)) return [source];
  const folder = layout.below.map((path) => join(source, path)).find(isFolder) ?? source;
  return filesIn(folder, layout.ending, layout.levels);
}
