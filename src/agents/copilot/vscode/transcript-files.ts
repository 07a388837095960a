import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { asObject, asString, parseJson } from '../../../base/json.js';
import { listIfPresent, readIfPresent } from '../../../base/private-files.js';
import { filesIn, isFile, isFolder } from '../../jsonl/files.js';
import { peekTranscript } from '../../jsonl/transcript-file.js';

const SETTINGS_FOLDERS = ['.config', 'Library/Application Support', 'AppData/Roaming'];
const EDITIONS = ['Code', 'Code - Insiders'];
const SERVERS = ['.vscode-server/data', '.vscode-server-insiders/data', '.vscode-remote/data'];
const STORAGE = 'User/workspaceStorage';
const TRANSCRIPTS = 'GitHub.copilot-chat/transcripts';

/** The folders of this user's editors that hold a folder for each workspace. */
export function ownStorages(): string[] {
  const moved = [process.env.XDG_CONFIG_HOME, process.env.APPDATA].flatMap((folder) =>
    folder ? EDITIONS.map((edition) => join(folder, edition, STORAGE)) : [],
  );
  return [...new Set([...storagesBelow(homedir()), ...moved.filter(isFolder)])];
}

/** `source` is a user's home, or the folder of the workspaces. */
export function transcriptsIn(source: string): string[] {
  if (!isFolder(source)) return [];
  const storages = /workspaceStorage[\\/]?$/.test(source) ? [source] : storagesBelow(source);
  return storages.flatMap((storage) =>
    listIfPresent(storage).flatMap((name) => filesIn(join(storage, name, TRANSCRIPTS), '.jsonl')),
  );
}

/** The CLI's transcripts begin alike, but name no editor. */
export function isVsCodes(path: string): boolean {
  const first = peekTranscript(path, (record) => record);
  return first?.type === 'session.start' && 'vscodeVersion' in asObject(first.data);
}

/** A transcript does not say where it ran. The workspace that holds it does. */
export function workspaceOf(path: string): string | undefined {
  const note = join(path, '../../../workspace.json');
  const text = isFile(note) ? readIfPresent(note) : undefined;
  const folder = asString(asObject(parseJson(text ?? '')).folder);
  try {
    return folder && fileURLToPath(folder);
  } catch {
    // It is on another machine.
    return undefined;
  }
}

/** A start that no prompt followed may leave a file too. */
export function hasConversation(path: string): boolean {
  if (!isFile(path)) return false;
  return peekTranscript(path, ({ type }) => type === 'user.message' || undefined) ?? false;
}

function storagesBelow(home: string): string[] {
  const editors = SETTINGS_FOLDERS.flatMap((folder) => EDITIONS.map((name) => join(folder, name)));
  return [...editors, ...SERVERS].map((folder) => join(home, folder, STORAGE)).filter(isFolder);
}
