/**
 * Where things lie in the index tree. Each name that can have many siblings goes in a bucket,
 * the first hex digit of its hash, which keeps every tree small and every update cheap.
 */
import { shortHash } from '../../base/hash.js';
import { percentEncode, sessionSlug } from '../../events/session-key.js';
import type { SessionRecord } from './record.js';

export const RECORDS = 'sessions';
export const BY_ID = 'ids';
export const BY_PATH = 'paths';

/** The tombstones that were applied to this index, laid out as on their own ref. */
export const APPLIED_TOMBSTONES = 'tombstones';
/** On a remote: for each month, the archive's `tip` and `tree`, readable without its sessions. */
export const ARCHIVE_LISTS = 'archives';

/** In a month of the by-path tree, the sessions whose files are not all listed. */
export const WIDE = 'wide';

/** Git refuses a tree entry such as `.git` or `.gitmodules`, also after a backslash. */
const SEGMENT_PREFIX = '_';
const UNSAFE_IN_SEGMENT = /[%\\\p{Cc}]/gu;

/** `<start time>.<slug>`, which sorts by time. */
export function entryName(record: SessionRecord): string {
  return `${record.date.replace(/[-:.]/g, '')}.${sessionSlug(record)}`;
}

export function recordPath(entry: string): string {
  const day = `${entry.slice(0, 4)}/${entry.slice(4, 6)}/${entry.slice(6, 8)}`;
  return `${RECORDS}/${day}/${inBucket(entry)}.json`;
}

/** Holds the session's entry name, which is how its record is found from its id. */
export function idPath(slug: string): string {
  return `${idFolder(hashedName(slug))}/${slug}`;
}

/** What tombstones call a session, so that they do not tell its id. */
export function hashedName(slug: string): string {
  return shortHash(slug, 32);
}

export function idFolder(hashed: string): string {
  return `${BY_ID}/${hashed.charAt(0)}/${hashed.charAt(1)}`;
}

/** The empty files that say which paths a session changed. */
export function pathMarkers(record: SessionRecord): string[] {
  const folders = record.files.map(mirrorOf);
  if (record.moreFiles) folders.push(WIDE);
  const marker = inBucket(entryName(record));
  return folders.map((folder) => `${BY_PATH}/${record.date.slice(0, 7)}/${folder}/${marker}`);
}

/** The folder, within a month, that stands for a path in the repository. */
export function mirrorOf(path: string): string {
  return path
    .split('/')
    .map((segment) => inBucket(SEGMENT_PREFIX + segment.replace(UNSAFE_IN_SEGMENT, percentEncode)))
    .join('/');
}

/** The path that a marker's folder stands for, given relative to its month or to a mirrored one. */
export function segmentsOf(folder: string): string[] {
  return folder
    .split('/')
    .filter((name) => name.startsWith(SEGMENT_PREFIX))
    .map((name) => name.slice(SEGMENT_PREFIX.length).replace(/(%[0-9A-F]{2})+/g, percentDecode));
}

function percentDecode(escapes: string): string {
  return Buffer.from(escapes.replaceAll('%', ''), 'hex').toString();
}

function inBucket(name: string): string {
  return `${shortHash(name, 1)}/${name}`;
}
