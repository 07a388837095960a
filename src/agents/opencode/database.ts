/** OpenCode's database also holds its credentials. Only three tables are ever read. */
import { pathToFileURL } from 'node:url';
import { asCount, asObject, asString, parseJson, type JsonObject } from '../../base/json.js';
import { loadSqlite } from '../../base/sqlite.js';
import type { SessionStore } from './records.js';

export const SQLITE_SIGN = 'SQLite format 3\0';
const BUSY_WAIT_MS = 5000;

export function openDatabase(path: string): SessionStore {
  const Database = loadSqlite();
  // libsql ignores its `readonly` option.
  const database = new Database(`${pathToFileURL(path).href}?mode=ro`);
  const rows = (sql: string, ...values: unknown[]) =>
    database.prepare(sql).all(values).map(asObject);
  try {
    database.exec(`PRAGMA busy_timeout = ${BUSY_WAIT_MS}`);
    const sessions = rows(
      'SELECT id, parent_id, directory, time_created, time_updated FROM session ORDER BY time_created',
    );
    return {
      sessions: sessions.map((row) => ({
        id: String(row.id),
        parentID: asString(row.parent_id),
        directory: asString(row.directory),
        time: { created: asCount(row.time_created), updated: asCount(row.time_updated) },
      })),
      *messagesOf(id) {
        const sql = 'SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id';
        for (const row of rows(sql, id)) {
          const parts = rows('SELECT id, data FROM part WHERE message_id = ? ORDER BY id', row.id);
          yield { info: recordOf(row), parts: parts.map(recordOf) };
        }
      },
      close: () => void database.close(),
    };
  } catch (error) {
    database.close();
    throw error;
  }
}

function recordOf({ id, data }: JsonObject): JsonObject {
  return { ...asObject(parseJson(asString(data) ?? '')), id };
}
