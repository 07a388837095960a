import { join } from 'node:path';
import type { JsonObject } from '../../base/json.js';
import type { Observation } from '../../events/observation.js';
import type { ReadProgress, Transcript } from '../adapter.js';
import { DocumentTooLarge, openingOf } from '../json-file.js';
import { filesIn, isFile } from '../jsonl/files.js';
import { openDatabase, SQLITE_SIGN } from './database.js';
import { EXPORT_SIGN, openExport } from './export-file.js';
import { MessageReader } from './messages.js';
import { rootFinder, type SessionInfo, type SessionStore } from './records.js';

const DATABASE_NAME = /[/\\]opencode[^/\\]*\.db$/;

export function findTranscripts(source: string): Transcript[] {
  return candidatesIn(source).flatMap((path) => {
    const sessions = sessionsIn(path);
    const rootOf = rootFinder(sessions);
    const byRoot = new Map<string, Transcript>();
    for (const { id: own, directory, time } of sessions) {
      const id = rootOf(own);
      if (id === own || !byRoot.has(id)) {
        byRoot.set(id, { id, path, cwd: directory, modified: time.updated });
      }
    }
    return [...byRoot.values()];
  });
}

/** Rows change in place, so there is no offset to go on from, and a session is read whole. */
export function* readTranscript(
  transcript: Transcript,
  progress: ReadProgress,
): Generator<Observation[]> {
  try {
    for (const { session, messages } of threadsOf(transcript)) {
      const reader = new MessageReader(session);
      for (const message of messages) {
        progress.bytes += JSON.stringify(message).length;
        yield reader.read(message);
      }
      yield reader.finish();
    }
  } catch {
    // A damaged database must not stop an import. What it holds is tried again at the next turn.
    progress.torn++;
  }
}

export function* originalRecords(transcript: Transcript): Generator<JsonObject> {
  for (const { session, messages } of threadsOf(transcript)) {
    yield { info: session };
    for (const message of messages) yield { ...message };
  }
}

/** The session's own conversation, and those of its sub-agents. */
function* threadsOf({ id, path }: Transcript) {
  const store = openStore(path);
  if (!store) return;
  try {
    const rootOf = rootFinder(store.sessions);
    for (const session of store.sessions.filter((each) => rootOf(each.id) === id)) {
      yield { session, messages: store.messagesOf(session.id) };
    }
  } finally {
    store.close();
  }
}

function candidatesIn(source: string): string[] {
  if (isFile(source)) return [source];
  const databases = [source, join(source, '.local', 'share', 'opencode')]
    .flatMap((folder) => filesIn(folder, '.db'))
    .filter((path) => DATABASE_NAME.test(path));
  // OpenCode's own folder holds no exports, and its JSON files are credentials.
  if (databases.some((path) => join(path, '..') === join(source, '.'))) return databases;
  return [...databases, ...filesIn(source, '.json'), ...filesIn(source, '.jsonl')];
}

function openStore(path: string): SessionStore | undefined {
  const opening = openingOf(path);
  if (opening.startsWith(SQLITE_SIGN)) return openDatabase(path);
  return EXPORT_SIGN.test(opening) ? openExport(path) : undefined;
}

/** None for another program's database, or a damaged one. */
function sessionsIn(path: string): SessionInfo[] {
  try {
    const store = openStore(path);
    store?.close();
    return store?.sessions ?? [];
  } catch (error) {
    if (error instanceof DocumentTooLarge) throw error;
    return [];
  }
}
