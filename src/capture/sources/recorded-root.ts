import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isWithin, normalizePath } from '../../base/portable-paths.js';
import type { Observation } from '../../events/observation.js';
import { homeOf, type Home } from '../past-sessions.js';
import type { Workspace } from '../workspace.js';

const FILES_SAMPLED = 50;
const ABSOLUTE = /^(?:\/|[A-Za-z]:[\\/])/;

export interface Traces {
  cwd: string | undefined;
  observations: Iterable<Observation[]>;
  /** Files that the session is known to have changed, from the repository's root. */
  touched?: readonly string[];
}

/**
 * Places a session that is this repository's, and may have run on another machine. Its root there
 * is the folder, at or above where it started, from which most of its files are ours.
 */
export function homeFromTraces(workspace: Workspace, traces: Traces, aliases: string[]): Home {
  const known = homeOf(workspace, traces.cwd ?? '', aliases);
  if (known) return known;

  const { workTree } = workspace.repository;
  const files = filesIn(traces);
  const touched = new Set(traces.touched);
  const weigh = (path: string) => {
    if (touched.has(path)) return FILES_SAMPLED;
    return Number(workTree !== undefined && existsSync(join(workTree, path)));
  };
  const start = traces.cwd ? normalizePath(traces.cwd) : posix.dirname(files[0] ?? '');
  let best = { root: traces.cwd, score: 0 };
  for (let root = start; root !== posix.dirname(root); root = posix.dirname(root)) {
    const score = files
      .filter((file) => isWithin(root, file))
      .reduce((sum, file) => sum + weigh(file.slice(root.length + 1)), 0);
    if (score > best.score) best = { root, score };
  }
  return { workTree, aliases: best.root ? [best.root] : [] };
}

function filesIn({ cwd, observations }: Traces): string[] {
  const files = new Set<string>();
  for (const group of observations) {
    for (const seen of group) {
      if (seen.kind !== 'edit' && seen.kind !== 'read') continue;
      const base = seen.cwd ?? cwd;
      if (ABSOLUTE.test(seen.file)) files.add(normalizePath(seen.file));
      else if (base) files.add(normalizePath(`${base}/${seen.file}`));
    }
    if (files.size >= FILES_SAMPLED) break;
  }
  return [...files];
}
