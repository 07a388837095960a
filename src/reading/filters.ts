import { isAbsolute, posix, relative, sep } from 'node:path';
import { RISKS, SESSION_TYPES } from '../analysis/summary/schema.js';
import { UsageError } from '../base/errors.js';
import type { PathFilter } from '../base/glob/path-filter.js';
import { parseSince } from '../base/since.js';
import { resolveLinks } from '../capture/checkouts.js';
import { isAgentNamed } from '../events/session-key.js';
import type { RecordFilter } from '../store/catalog.js';

/** A session must match every filter that is given. Letter case matters only in paths and branches. */
export interface SessionFilter {
  /** At most this many, the newest. */
  recent?: number;
  /** A path, folder or glob that it changed, from the directory that was opened. */
  file?: string;
  /** This, `risk` and `agent` take several values with commas between them. */
  type?: string;
  risk?: string;
  agent?: string;
  /** Part of a name or an email address. */
  author?: string;
  branch?: string;
  /** It started at or after this date, or within a span such as "7 days". */
  since?: string | Date;
  /** It started at or before this. */
  until?: Date;
}

/** Where the caller stands. Without a work tree, paths start at the repository's root. */
export interface Standpoint {
  cwd: string;
  workTree: string | undefined;
}

/** Reading every older session would make a query slow. `reindex` does that, once. */
const REJUDGED_BY_A_QUERY = 100;

export async function recordFilter(filter: SessionFilter, at?: Standpoint): Promise<RecordFilter> {
  const types = choices('type', filter.type, SESSION_TYPES);
  const risks = choices('risk', filter.risk, RISKS);
  const agents = choices('agent', filter.agent);
  const author = filter.author === undefined ? undefined : folded(filter.author);
  const branch = filter.branch?.trim().replace(/^refs\/heads\//, '');
  const since = typeof filter.since === 'string' ? parseSince(filter.since) : filter.since;
  return {
    limit: filter.recent ?? Infinity,
    file: filter.file === undefined ? undefined : await fileFilter(filter.file, at),
    since: since?.toISOString(),
    until: filter.until?.toISOString(),
    rejudges: REJUDGED_BY_A_QUERY,
    accepts: (record) =>
      (types?.includes(record.type) ?? true) &&
      (risks?.includes(record.risk) ?? true) &&
      (agents?.some((name) => isAgentNamed(record.agent, name)) ?? true) &&
      (author === undefined || folded(record.author).includes(author)) &&
      (branch === undefined || record.branches.includes(branch)),
  };
}

export function folded(text: string): string {
  return text.trim().normalize().toLowerCase();
}

function choices(name: string, given: string | undefined, allowed?: readonly string[]) {
  const values = given?.split(',').map(folded);
  const unknown = allowed && values?.find((value) => !allowed.includes(value));
  if (!allowed || unknown === undefined) return values;
  throw new UsageError(`There is no ${name} "${unknown}".`, `Choose from: ${allowed.join(', ')}.`);
}

async function fileFilter(given: string, at: Standpoint | undefined): Promise<PathFilter> {
  const fromRoot = (path: string) =>
    at?.workTree ? relative(at.workTree, path).split(sep).join('/') : '';
  const isFromRoot = isAbsolute(given) && at?.workTree;
  const folder = isFromRoot ? [] : segmentsOf(fromRoot(at?.cwd ?? ''));
  const typed = isFromRoot ? fromRoot(resolveLinks(given)) : given.split(sep).join('/');

  // The folder stays apart from the pattern, since its name may hold glob characters.
  const pattern = segmentsOf(posix.normalize(typed));
  while (pattern[0] === '..') {
    pattern.shift();
    if (folder.pop() === undefined) throw new UsageError(`${given} is outside the repository.`);
  }
  const { pathFilter } = await import('../base/glob/path-filter.js');
  return pathFilter(pattern.join('/'), folder.join('/'));
}

function segmentsOf(path: string): string[] {
  return path.split('/').filter((segment) => segment !== '' && segment !== '.');
}
