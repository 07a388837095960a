import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { asString, isObject } from '../../base/json.js';
import type { Transcript } from '../adapter.js';
import { filesIn, isFile } from '../jsonl/files.js';
import { peekTranscript } from '../jsonl/transcript-file.js';

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
const SUBAGENT_LEVELS = 4;
const SUBAGENT_PREFIX = 'agent-';

export function findTranscripts(source: string): Transcript[] {
  if (isFile(source)) {
    const subagents = transcriptsIn(dirname(source)).filter(isSubagentFile);
    return describeAll(isSubagentFile(source) ? [source] : [source, ...subagents]);
  }
  const projects = [join(source, '.claude', 'projects'), join(source, 'projects')].find(existsSync);
  const parent = projects ?? source;
  const folders = readdirSync(parent, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => join(parent, entry.name));
  return [parent, ...folders].flatMap((folder) => describeAll(transcriptsIn(folder)));
}

/** Current versions keep sub-agents in a folder that is named after the session. */
export function subagentFiles({ path, companions = [] }: Transcript): string[] {
  const folder = join(dirname(path), basename(path, '.jsonl'), 'subagents');
  const nested = transcriptsIn(folder, SUBAGENT_LEVELS).filter(isSubagentFile);
  return [...new Set([...nested, ...companions])].filter(isFile);
}

export function subagentIdOf(path: string): string {
  return basename(path, '.jsonl').replace(SUBAGENT_PREFIX, '');
}

/** Old versions put sub-agents' files beside the sessions; their records name the parent. */
function describeAll(paths: readonly string[]): Transcript[] {
  const opened = paths.map((path) => ({ path, ...openingOf(path) }));
  const subagents = opened.filter(({ path }) => isSubagentFile(path));
  return opened
    .filter(({ path, isConversation }) => isConversation && !isSubagentFile(path))
    .map(({ path, sessionId, cwd }) => {
      // A resumed session's file may open with records that carry an earlier id.
      const name = basename(path, '.jsonl');
      const id = UUID.test(name) ? name : (sessionId ?? name);
      const companions = subagents.filter((file) => file.sessionId === id).map((file) => file.path);
      return { id, path, cwd, companions };
    });
}

function openingOf(path: string): { isConversation: boolean; sessionId?: string; cwd?: string } {
  const opening = peekTranscript(path, (record) => {
    const isSpoken = record.type === 'user' || record.type === 'assistant';
    if (!isSpoken || !isObject(record.message)) return undefined;
    return {
      isConversation: true,
      sessionId: asString(record.sessionId),
      cwd: asString(record.cwd),
    };
  });
  return opening ?? { isConversation: false };
}

function transcriptsIn(folder: string, levels = 0): string[] {
  return filesIn(folder, '.jsonl', levels);
}

function isSubagentFile(path: string): boolean {
  return basename(path).startsWith(SUBAGENT_PREFIX);
}
