/** A folder a session, whose `events.jsonl` holds hook payloads or what `export --logs` wrote. */
import { closeSync, fstatSync, openSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import {
  asObject,
  asString,
  asTime,
  isObject,
  parseJson,
  type JsonObject,
} from '../../base/json.js';
import { listIfPresent, readIfPresent } from '../../base/private-files.js';
import { gapIn } from '../../events/gaps.js';
import type { Observation } from '../../events/observation.js';
import { AGENT_NAME } from '../../events/session-key.js';
import { freshProgress, type AgentAdapter, type ReadProgress } from '../adapter.js';
import { DEFAULT_AGENT, HOOK_PROTOCOLS } from '../hook-registry.js';
import { isFile, isFolder } from '../jsonl/files.js';
import { readLines } from '../jsonl/lines.js';
import { peekTranscript, readTranscriptFile } from '../jsonl/transcript-file.js';
import { adapterNamed, ADAPTERS } from '../registry.js';

export const LOG_FOLDER = '.shit-logs';
const EVENTS_FILE = 'events.jsonl';

export interface PayloadLog {
  kind: 'payloads';
  path: string;
  id: string;
  cwd: string | undefined;
  start: string | undefined;
}

export interface ExportedLog {
  kind: 'events';
  path: string;
  id: string;
  agent: string;
  author: string | undefined;
}

/** The `events.jsonl` files of a folder of logs, of the folder around one, or of one session. */
export function logFilesIn(source: string): string[] {
  if (isFile(source)) return basename(source) === EVENTS_FILE ? [source] : [];
  const parent = [join(source, LOG_FOLDER)].find(isFolder) ?? source;
  const folders = listIfPresent(parent).map((name) => join(parent, name));
  return [parent, ...folders]
    .filter(isFolder)
    .map((folder) => join(folder, EVENTS_FILE))
    .filter(isFile);
}

/** Undefined for a file of that name in another format, as an agent's own transcript may be. */
export function describeLog(path: string): PayloadLog | ExportedLog | undefined {
  const beside = (name: string) =>
    asObject(parseJson(readIfPresent(join(dirname(path), name))?.trim() ?? ''));
  const metadata = beside('metadata.json');
  const folderName = basename(dirname(path));
  return peekTranscript<PayloadLog | ExportedLog>(path, (record) => {
    const agent = asString(metadata.agent) ?? DEFAULT_AGENT;
    if (asString(record.kind) && asString(record.at) && AGENT_NAME.test(agent)) {
      const id = asString(metadata.id) ?? folderName;
      return { kind: 'events', path, id, agent, author: asString(metadata.author) };
    }
    const { payload, event } = unwrap(record);
    if (event === undefined) return undefined;
    const id = asString(payload.session_id ?? payload.sessionId ?? record.session_id) ?? folderName;
    const start = asTime(asObject(beside('summary.json').session).start);
    return { kind: 'payloads', path, id, cwd: asString(payload.cwd), start };
  });
}

/** A log does not say whose hooks wrote it: it goes to the agent that makes most of its opening. */
export function agentOfLog(log: PayloadLog): AgentAdapter | undefined {
  let best: { adapter?: AgentAdapter; understood: number } = { understood: -1 };
  for (const adapter of new Set([adapterNamed(DEFAULT_AGENT), ...ADAPTERS])) {
    const opening = firstUnderstood(log, adapter);
    if (!opening) continue;
    const understood = opening.filter(({ kind }) => kind !== 'tool').length;
    if (understood > best.understood) best = { adapter, understood };
  }
  return best.adapter;
}

function firstUnderstood(log: PayloadLog, adapter: AgentAdapter): Observation[] | undefined {
  for (const found of readPayloadLog(log, adapter, freshProgress())) {
    if (found.some((seen) => !gapIn(seen))) return found;
  }
  return undefined;
}

/** A line without a time is placed a millisecond after the one before it. */
export function readPayloadLog(log: PayloadLog, adapter: AgentAdapter, progress: ReadProgress) {
  const protocol = HOOK_PROTOCOLS.get(adapter.name);
  let clock = log.start ? Date.parse(log.start) - 1 : statSync(log.path).mtime.getTime();
  let line = 0;
  const read = (record: JsonObject, _: number, found: Observation[]): 'read' => {
    const { payload, event: given } = unwrap(record);
    const time = asTime(record.timestamp ?? record.ts ?? payload.timestamp);
    clock = time ? Date.parse(time) : clock + 1;
    line++;
    if (given === undefined) {
      progress.unknown++;
      return 'read';
    }
    const event = protocol?.describe(given, payload, {}).event ?? given;
    const at = new Date(clock).toISOString();
    const stamp = { id: `log${line}`, at, event, hasTranscript: false };
    if (protocol) found.push(...adapter.readPayload(payload, stamp));
    return 'read';
  };
  return readTranscriptFile(log.path, () => ({ read }), progress);
}

/** The lines of an export, some at a time. One that is no JSON is undefined. */
export function* readExportedLog({ path }: ExportedLog, progress: ReadProgress) {
  const file = openSync(path, 'r');
  try {
    for (const lines of readLines(file, { start: 0, end: fstatSync(file).size })) {
      const texts = lines.map(({ text = '…' }) => text).filter((text) => text.trim() !== '');
      for (const text of texts) progress.bytes += text.length;
      yield texts.map(parseJson);
    }
  } finally {
    closeSync(file);
  }
}

/** A logger may wrap the payload, and name the event beside it or not at all. */
function unwrap(record: JsonObject): { payload: JsonObject; event: string | undefined } {
  const wrapped = 'type' in record ? undefined : (record.payload ?? record.input);
  const payload = isObject(wrapped) ? wrapped : record;
  const named = [payload.hook_event_name, record.hook_type, record.hook, record.event];
  return { payload, event: named.map(asString).find(Boolean) ?? impliedEvent(payload) };
}

function impliedEvent(payload: JsonObject): string | undefined {
  if (asString(payload.tool_name)) return 'tool_response' in payload ? 'PostToolUse' : 'PreToolUse';
  return asString(payload.prompt) && asString(payload.session_id) && 'UserPromptSubmit';
}
