import { escapeSessionId, isSlug } from '../events/session-key.js';
import { listRefs } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import { INDEX, MEMORY, NAMESPACE, RECENT, REMOTES_NAMESPACE, TOMBSTONES } from './layout.js';

/** One copy of the store's refs: this clone's own, a remote's, or our copy of a remote's. */
export interface RefSet {
  namespace: string;
  /** By slug. */
  sessions: Map<string, string>;
  /** By month. */
  archives: Map<string, string>;
  index: string | undefined;
  recent: string | undefined;
  memory: string | undefined;
  tombstones: string | undefined;
}

export interface LocalRefs {
  own: RefSet;
  /** Our copies of remotes' refs, whoever fetched them. */
  copies: RefSet[];
  /** All of them, by full name. */
  all: Map<string, string>;
}

/** Plain `git fetch` writes beside our own copy, so that the two never contend for a ref. */
export const FETCHED_BY_GIT = '+git';

const SESSION = /^sessions\/([^/.]+)\/([^/]+)$/;
const ARCHIVE = /^archive\/(\d{4}-\d\d)$/;

export function copyNamespace(remote: string): string {
  return `${REMOTES_NAMESPACE}/${escapeSessionId(remote)}`;
}

export function isCopyOf(namespace: string, remote: string): boolean {
  return namespace.replace(FETCHED_BY_GIT, '') === copyNamespace(remote);
}

/** Names that do not fit the layout are passed over, so none becomes a path or an argument. */
export function refSetIn(refs: ReadonlyMap<string, string>, namespace: string): RefSet {
  const sessions = new Map<string, string>();
  const archives = new Map<string, string>();
  for (const [ref, oid] of refs) {
    if (!ref.startsWith(`${namespace}/`)) continue;
    const name = ref.slice(namespace.length + 1);
    const slug = SESSION.exec(name)?.slice(1).join('.');
    const month = ARCHIVE.exec(name)?.[1];
    if (slug && isSlug(slug)) sessions.set(slug, oid);
    if (month) archives.set(month, oid);
  }
  const meta = (name: string) => refs.get(`${namespace}/${name}`);
  return {
    namespace,
    sessions,
    archives,
    index: meta(INDEX),
    recent: meta(RECENT),
    memory: meta(MEMORY),
    tombstones: meta(TOMBSTONES),
  };
}

export async function readLocalRefs(repository: Repository): Promise<LocalRefs> {
  return localRefsIn(await listRefs(repository, NAMESPACE, REMOTES_NAMESPACE));
}

export function localRefsIn(all: Map<string, string>): LocalRefs {
  const copied = [...all.keys()].filter((ref) => ref.startsWith(`${REMOTES_NAMESPACE}/`));
  const namespaces = new Set(copied.map((ref) => ref.split('/', 3).join('/')));
  return {
    own: refSetIn(all, NAMESPACE),
    copies: [...namespaces].map((namespace) => refSetIn(all, namespace)),
    all,
  };
}
