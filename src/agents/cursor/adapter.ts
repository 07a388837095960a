import { basename } from 'node:path';
import type { AgentAdapter } from '../adapter.js';
import { recordsIn } from '../jsonl/transcript-file.js';
import { readPayload } from './payloads.js';
import { setup } from './setup.js';
import { cursorHome, findTranscripts, readTranscript } from './transcripts.js';

export const cursor: AgentAdapter = {
  name: 'cursor',
  home: cursorHome,
  setup,
  hooksKnowMore: true,
  // A project's folder also has mcp-auth.json, with the tokens of its MCP servers.
  sessionFolders: ['.cursor/projects'],
  launch: { start: (prompt) => [prompt], resume: (id) => ['--resume', id] },
  findTranscripts,
  readTranscript,
  readPayload,
  originals: ({ path }) => [{ name: nameFromProject(path), records: recordsIn(path) }],
};

/** The project's folder is all that says where a session ran. */
function nameFromProject(path: string): string {
  return /[^/]+\/agent-transcripts\/.*$/.exec(path)?.[0] ?? basename(path);
}
