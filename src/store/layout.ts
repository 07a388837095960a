import { escapeSessionId, type SessionKey } from '../events/session-key.js';

/** Raised only for a change that older versions must not write on top of. */
export const FORMAT_VERSION = 1;

/** Hosts and fetches handle small blobs best, so no writer goes above this. */
export const MAX_BLOB_BYTES = 1_000_000;

export const NAMESPACE = 'refs/backstory';
export const REMOTES_NAMESPACE = 'refs/backstory-remotes';
/** Where the refs lie on a host that takes only branches. */
export const BRANCH_NAMESPACE = 'refs/heads/backstory';

/** Ref names within any of those namespaces. */
export const INDEX = 'meta/index';
/** Format 2: the index of the newest sessions, which the first release passes over. */
export const RECENT = 'meta/recent';
export const MEMORY = 'meta/memory';
export const TOMBSTONES = 'meta/tombstones';
export const sessionName = (slug: string) => `sessions/${slug.replace('.', '/')}`;
export const archiveName = (month: string) => `archive/${month}`;

export const SESSIONS_PREFIX = `${NAMESPACE}/sessions/`;
export const INDEX_REF = `${NAMESPACE}/${INDEX}`;

/** Signs the commits that belong to no one session. */
export const TOOL_AUTHOR = 'Backstory <backstory@localhost>';

export function sessionRef({ agent, id }: SessionKey): string {
  return `${SESSIONS_PREFIX}${agent}/${escapeSessionId(id)}`;
}

/** The inverse of `sessionSlug`, as far as the ref. An agent's name holds no dot. */
export function refOfSlug(slug: string): string {
  return `${NAMESPACE}/${sessionName(slug)}`;
}

export function toStoredJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** The file that states the format of a meta or archive ref. */
export const FORMAT_FILE = {
  path: 'format.json',
  content: toStoredJson({ format: FORMAT_VERSION }),
};
