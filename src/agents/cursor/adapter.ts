import { basename, join } from 'node:path';
import type { AgentAdapter } from '../adapter.js';
import { hookCommand, MCP_SERVER, type AgentSetup, type SettingsEntry } from '../hook-setup.js';
import { recordsIn } from '../jsonl/transcript-file.js';
import { findListedHooks, HOOKS_VERSION, serverEntry } from '../settings/common-shapes.js';
import { PHASES } from './hook-protocol.js';
import { readPayload } from './payloads.js';
import { cursorHome, findTranscripts, readTranscript } from './transcripts.js';

const TIMEOUT_SECONDS = 10;

const setup: AgentSetup = {
  title: 'Cursor',
  signs: { program: 'cursor-agent', inCheckout: ['.cursor', '.cursorrules'] },
  skipsSharedInSubdirectories: false,
  troubleshooting: "Cursor runs a project's hooks only in a trusted workspace.",

  files: (_scope, { workTree }) => [
    {
      path: join(workTree, '.cursor', 'hooks.json'),
      allowsComments: false,
      entries: [HOOKS_VERSION, ...[...PHASES.keys()].map(entryFor)],
      findOurs: findListedHooks,
    },
  ],

  mcp: {
    file: ({ workTree }) => ({
      path: join(workTree, '.cursor', 'mcp.json'),
      allowsComments: false,
      ...serverEntry('mcpServers', MCP_SERVER),
    }),
  },
};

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

function entryFor(event: string): SettingsEntry {
  const value = { command: hookCommand('cursor', event), timeout: TIMEOUT_SECONDS };
  return { path: ['hooks', event], as: 'item', value };
}
