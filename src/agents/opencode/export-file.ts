/**
 * `opencode export` writes `{info, messages}`. An original holds the same a record a line: a
 * session's `{info}`, and then each of its messages.
 */
import { asArray, asCount, asObject, asString, type JsonObject } from '../../base/json.js';
import { objectsIn } from '../json-file.js';
import type { Message, SessionInfo, SessionStore } from './records.js';

export const EXPORT_SIGN = /^\s*\{\s*"(?:info|messages)"\s*:[^]*"ses_/;

export function openExport(path: string): SessionStore {
  const sessions: SessionInfo[] = [];
  const messages = new Map<string, Message[]>();
  let current: Message[] = [];
  for (const record of objectsIn(path)) {
    const info = asObject(record.info);
    const id = asString(info.id);
    if ('parts' in record) {
      current.push(messageOf(record));
    } else if (id) {
      current = asArray(record.messages).map(asObject).map(messageOf);
      messages.set(id, current);
      sessions.push(sessionOf(id, info));
    }
  }
  return { sessions, messagesOf: (id) => messages.get(id) ?? [], close: () => undefined };
}

function sessionOf(id: string, info: JsonObject): SessionInfo {
  const { created, updated } = asObject(info.time);
  return {
    id,
    parentID: asString(info.parentID),
    directory: asString(info.directory),
    time: { created: asCount(created), updated: asCount(updated) },
  };
}

function messageOf({ info, parts }: JsonObject): Message {
  return { info: asObject(info), parts: asArray(parts).map(asObject) };
}
