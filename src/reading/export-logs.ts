import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { summaryText } from '../analysis/summary/text.js';
import { BackstoryError } from '../base/errors.js';
import { asArray, asObject, parseJson } from '../base/json.js';
import {
  listIfPresent,
  readIfPresent,
  replaceFile,
  writePrivateFile,
} from '../base/private-files.js';
import { printable } from '../base/text.js';
import { escapeSessionId, sessionSlug } from '../events/session-key.js';
import type { Repository } from '../git/repository.js';
import type { Deletions } from '../store/deletions.js';
import type { SessionRecord } from '../store/index/record.js';
import { sessionRef, toStoredJson } from '../store/layout.js';
import type { Session } from './session.js';

export interface LogsExport {
  directory: string;
  sessions: number;
}

const INDEX_FILE = 'index.json';
const METADATA_FILE = 'metadata.json';
/** In the git directory: where exports were written, so that deletions can follow them. */
const EXPORTS_LIST = 'export-folders.json';

/** Writes the sessions that changed since the last export. Others that lie there stay listed. */
export async function exportLogs(
  source: { project: string; repository: Repository },
  directory: string,
  sessions: readonly Session[],
): Promise<LogsExport> {
  const earlier = earlierRows(directory);
  rememberFolder(source.repository, directory);
  const isNew = listIfPresent(directory).length === 0;
  mkdirSync(directory, { recursive: true });
  // Sessions must not reach a remote by way of `git add -A`.
  if (isNew) replaceFile(join(directory, '.gitignore'), '*\n');

  for (const session of sessions) await writeSession(directory, session);

  const exported = new Set(sessions.map(({ record }) => record.id));
  const rows = [
    ...sessions.map(({ record }) => rowOf(record)),
    ...earlier.filter(({ id }) => !exported.has(String(id))),
  ];
  writeIndex(directory, source.project, rows);
  return { directory, sessions: sessions.length };
}

/** Takes deleted sessions out of every folder that this clone has exported to. */
export async function pruneExports(repository: Repository, deletions: Deletions): Promise<void> {
  for (const directory of exportFolders(repository)) {
    const index = asObject(parseJson(readIfPresent(join(directory, INDEX_FILE)) ?? ''));
    const rows = asArray(index.sessions).map(asObject);
    const kept: Row[] = [];
    for (const row of rows) {
      const id = String(row.id);
      const through = await deletions.of(sessionSlug({ agent: String(row.agent), id }));
      if (through === undefined || String(row.date) > through) kept.push(row);
      else rmSync(join(directory, escapeSessionId(id)), { recursive: true, force: true });
    }
    if (kept.length < rows.length) writeIndex(directory, String(index.project), kept);
  }
}

function exportFolders(repository: Repository): string[] {
  return asArray(parseJson(readIfPresent(repository.privatePath(EXPORTS_LIST)) ?? '')).map(String);
}

function rememberFolder(repository: Repository, directory: string): void {
  const folders = exportFolders(repository);
  if (folders.includes(directory)) return;
  writePrivateFile(repository.privatePath(EXPORTS_LIST), JSON.stringify([...folders, directory]));
}

type Row = Readonly<Record<string, unknown>>;

function earlierRows(directory: string): Row[] {
  const path = join(directory, INDEX_FILE);
  const text = readIfPresent(path);
  if (text === undefined) return [];
  const index = asObject(parseJson(text));
  if (Array.isArray(index.sessions) && 'file_history' in index) return index.sessions.map(asObject);
  throw new BackstoryError(
    `${path} is not an index of sessions, and would be overwritten.`,
    'Choose another folder, or remove that file.',
  );
}

function rowOf({ id, date, type, intent, files, duration, risk, agent, author }: SessionRecord) {
  return { id, date, type, intent, files, duration, risk, agent, author };
}

function writeIndex(directory: string, project: string, rows: Row[]): void {
  const sessions = rows.sort((a, b) => (String(a.date) < String(b.date) ? 1 : -1));
  const history = new Map<string, unknown[]>();
  for (const { id, files } of sessions) {
    for (const path of asArray(files).map(String)) {
      const ids = history.get(path) ?? [];
      ids.push(id);
      history.set(path, ids);
    }
  }
  const index = { project, sessions, file_history: Object.fromEntries(history) };
  replaceFile(join(directory, INDEX_FILE), toStoredJson(index));
}

async function writeSession(directory: string, session: Session): Promise<void> {
  const { record } = session;
  const folder = join(directory, escapeSessionId(record.id));
  const written = asObject(parseJson(readIfPresent(join(folder, METADATA_FILE)) ?? ''));
  if (written.tip === record.tip && written.analysis === record.analysis) return;

  const { summary, events } = await session.whole();
  const files = {
    'events.jsonl': events.map((event) => `${JSON.stringify(event)}\n`).join(''),
    'summary.json': toStoredJson(summary),
    'summary.txt': summaryText(summary),
    'prompts.txt': summary.prompts.map((prompt) => `${printable(prompt)}\n`).join('\n'),
    // Last, because it marks the folder as complete.
    [METADATA_FILE]: toStoredJson({ ...record, ref: sessionRef(record) }),
  };
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) replaceFile(join(folder, name), content);
}
