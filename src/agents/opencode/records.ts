import type { JsonObject } from '../../base/json.js';

/** One of OpenCode's sessions. With a `parentID` it is a sub-agent's. */
export interface SessionInfo {
  id: string;
  parentID?: string;
  directory?: string;
  time: { created?: number; updated?: number };
}

/** As `opencode export` gives it. */
export interface Message {
  info: JsonObject;
  parts: JsonObject[];
}

/** The database, or a file of exported sessions. */
export interface SessionStore {
  sessions: SessionInfo[];
  messagesOf(id: string): Iterable<Message>;
  close(): void;
}

/** The session that a person started, which may itself be missing from `sessions`. */
export function rootFinder(sessions: readonly SessionInfo[]): (id: string) => string {
  const parents = new Map(sessions.map(({ id, parentID }) => [id, parentID]));
  return (id) => {
    const line = new Set([id]);
    // A set's iterator also visits what is added meanwhile, and a cycle adds nothing.
    for (const each of line) line.add(parents.get(each) ?? each);
    return [...line].at(-1) ?? id;
  };
}
