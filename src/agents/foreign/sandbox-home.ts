/** What is worth taking from the home folder of a sandbox, and what must stay. */
import { posix } from 'node:path';
import { asObject, asString, parseJson } from '../../base/json.js';
import { isSecretFile } from '../../redact/secret-files.js';
import { ADAPTERS } from '../registry.js';

/** Of agents that we cannot parse. Their sessions may lie among their logins. */
export const UNPARSED_FOLDERS = ['.droid', '.factory/sessions', '.kiro', '.docker-agent'];

export const SESSION_FOLDERS = [
  ...ADAPTERS.flatMap(({ sessionFolders }) => sessionFolders),
  ...UNPARSED_FOLDERS,
];

const LOGIN = /auth|token|credential|creds|secret|passw|cookie|login|account|keys?(?![a-z])/i;
/** Settings hold API keys, and so do databases that are not just for sessions. */
const SETTINGS = /config|settings|mcp|\.(?:ya?ml|toml|ini)$/i;
const DATABASE = /(?:^|\/)(?!session)[^/]*\.(?:db|sqlite3?|vscdb)(?:-wal|-shm)?$/i;
/** Its folder may be named after a project, such as `auth-service`. */
const TRANSCRIPT = /\/sessions\/.*\.jsonl$/;

/** `path` leads from one of the session folders. */
export function mayHoldCredentials(folder: string, path: string): boolean {
  if (isSecretFile(path)) return true;
  if (UNPARSED_FOLDERS.includes(folder)) {
    if (TRANSCRIPT.test(`${folder}/${path}`)) return false;
    return [LOGIN, SETTINGS, DATABASE].some((pattern) => pattern.test(path));
  }
  // Folders here are named after projects, and transcripts by random ids.
  const name = posix.basename(path);
  return !name.endsWith('.jsonl') && (LOGIN.test(name) || /^\.?mcp/.test(name));
}

/** Agents keep their logins in hidden folders, and a sandbox may have those in its checkout. */
export function isLoginInCheckout(path: string): boolean {
  const name = posix.basename(path);
  const isHidden = /(?:^|\/)\.(?!github\/)/.test(path);
  const isData = /^\.?[^.]+(?:\.(?:json|txt|db))?$/.test(name);
  return (
    isSecretFile(path) || /^\.claude\.json/.test(name) || (isHidden && isData && LOGIN.test(name))
  );
}

/** An agent whose sessions share a database with its logins, and must be asked for them. */
export interface Exporter {
  agent: string;
  /** Exists below a home in which the agent has run. */
  folder: string;
  /** A shell command, run in a checkout, whose output `idsIn` reads. */
  list: string;
  /** Undefined for a listing in another format. */
  idsIn(listing: string): string[] | undefined;
  /** A shell command that prints the session `$1`. */
  print: string;
}

export const EXPORTERS: readonly Exporter[] = [
  {
    agent: 'opencode',
    folder: '.local/share/opencode',
    list: 'opencode session list --format json',
    idsIn(listing) {
      const sessions = parseJson(listing.trim() || '[]');
      if (!Array.isArray(sessions)) return undefined;
      return sessions
        .flatMap((session) => asString(asObject(session).id) ?? [])
        .filter((id) => /^\w+$/.test(id));
    },
    // OpenCode cuts an export short when it goes to a slow pipe.
    print: 'f=$(mktemp) && opencode export "$1" >"$f" && cat "$f"; s=$?; rm -f "$f"; exit $s',
  },
];
