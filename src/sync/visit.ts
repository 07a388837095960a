import { distinct, mapInGroups } from '../base/groups.js';
import type { Remote } from '../config/remotes.js';
import type { Repository } from '../git/repository.js';
import { Unreachable } from '../git/transport.js';
import { IndexTree } from '../store/index/tree.js';
import { archiveName, INDEX, MEMORY, sessionName } from '../store/layout.js';
import { refSetIn } from '../store/ref-set.js';
import { readableTips } from '../store/shadow-branch.js';
import { unlessUnreadable } from '../store/stored-json.js';
import { PURGED, type Tombstones } from '../store/tombstones.js';
import { Connection } from './connection.js';
import { fetchChecked } from './fetch-checked.js';
import type { SyncOptions } from './round.js';

/** Reads a remote and keeps nothing of it: objects arrive, and no ref or setting is written. */

export interface VisitOptions extends Pick<SyncOptions, 'interactive' | 'onProgress'> {
  /** Fetch every session and archive now. Otherwise, what the index describes comes on demand. */
  all?: boolean;
}

export interface Visit {
  /** What arrived, under the names that our copies of its refs would have. */
  refs: Map<string, string>;
  /** The slugs of the sessions that its index lacks, or describes in another version. */
  unindexed: string[];
  /** False when it could not be reached, or holds something that cannot be read. */
  isWhole: boolean;
  problem?: string;
}

const LOOKUPS_AT_ONCE = 1000;

/** `deleted` are this clone's tombstones: what was purged here is never fetched again. */
export async function visit(
  repository: Repository,
  remote: Remote,
  deleted: Tombstones,
  options: VisitOptions,
): Promise<Visit> {
  const git = await repository.config();
  const connection = new Connection(repository, git, remote, options.interactive);
  options.onProgress?.(`Asking ${remote.name}`);
  try {
    return await read(connection, deleted, options.all ?? false);
  } catch (error) {
    if (!(error instanceof Unreachable)) throw error;
    // The name that we make up for a URL would tell nobody which fork this is.
    const name = git.has(`remote.${remote.name}.url`) ? remote.name : connection.url;
    const problem = `Could not reach ${name}: ${error.message}`;
    return { refs: new Map(), unindexed: [], isWhole: false, problem };
  }
}

async function read(connection: Connection, deleted: Tombstones, all: boolean): Promise<Visit> {
  const { objects } = connection.repository;
  const listing = await connection.list();
  const theirs = refSetIn(listing.refs, listing.namespace);
  const found: Visit = { refs: new Map(), unindexed: [], isWhole: true };
  const skip = () => (found.isWhole = false);

  /** Takes tips by their ref's name, and returns all that has arrived so far. */
  const fetch = async (tips: [name: string, tip: string | undefined][]) => {
    const failures = await fetchChecked(connection, distinct(tips.map(([, tip]) => tip)));
    if (failures.size > 0) skip();
    for (const [name, tip] of tips) {
      if (tip && !failures.has(tip)) found.refs.set(`${connection.copies}/${name}`, tip);
    }
    return refSetIn(found.refs, connection.copies);
  };

  const meta = await fetch([
    [INDEX, theirs.index],
    [MEMORY, theirs.memory],
  ]);
  const index = await unlessUnreadable(IndexTree.open(objects, meta.index), skip);
  const live = await mapInGroups(LOOKUPS_AT_ONCE, theirs.sessions, async ([slug, tip]) => {
    const isIndexed = (await index?.recordOfSlug(slug))?.tip === tip;
    return { slug, tip, isIndexed, isPurged: (await deleted.of(slug)) === PURGED };
  });
  const wanted = live.filter(({ isIndexed, isPurged }) => !isPurged && (all || !isIndexed));
  const archives = all ? [...theirs.archives] : [];
  const { sessions } = await fetch([
    ...wanted.map(({ slug, tip }): [string, string] => [sessionName(slug), tip]),
    ...archives.map(([month, tip]): [string, string] => [archiveName(month), tip]),
  ]);

  for (const { slug, isIndexed } of wanted) {
    const readable = await readableTips(objects, slug, [sessions.get(slug)], skip);
    if (!isIndexed && readable.length > 0) found.unindexed.push(slug);
  }
  return found;
}
