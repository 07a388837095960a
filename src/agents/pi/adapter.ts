import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { asString } from '../../base/json.js';
import type { AgentAdapter, Transcript } from '../adapter.js';
import { MCP_SERVER, PROGRAM } from '../hook-setup.js';
import { candidatesIn } from '../jsonl/files.js';
import { peekTranscript, readTranscriptFile, recordsIn } from '../jsonl/transcript-file.js';
import { serverEntry } from '../settings/common-shapes.js';
import { ownFile } from '../settings/own-file.js';
import { EXTENSION, EXTENSION_SIGN } from './extension.js';
import { TranscriptParser } from './transcript-parser.js';

const BELOW_HOME = '.pi/agent/sessions';
const LAYOUT = { below: [BELOW_HOME, 'agent/sessions', 'sessions'], ending: '.jsonl', levels: 1 };

export const pi: AgentAdapter = {
  name: 'pi',
  home: () => asString(process.env.PI_CODING_AGENT_DIR) ?? join(homedir(), '.pi', 'agent'),
  otherHomes: () => [asString(process.env.PI_CODING_AGENT_SESSION_DIR) ?? []].flat(),
  setup: {
    title: 'Pi',
    signs: { program: 'pi', inCheckout: ['.pi'] },
    skipsSharedInSubdirectories: true,
    troubleshooting:
      'Pi loads the extension only in a project that it trusts: accept its dialog, or pass --approve.',
    files: (_scope, { workTree }) => [
      ownFile(join(workTree, '.pi', 'extensions', `${PROGRAM}.js`), EXTENSION, EXTENSION_SIGN),
    ],
    mcp: {
      file: ({ workTree }) => ({
        path: join(workTree, '.pi', 'mcp.json'),
        allowsComments: false,
        // Otherwise the model reaches its tools only from a script.
        ...serverEntry('mcpServers', { ...MCP_SERVER, exposure: 'direct' }),
      }),
      command: `pi mcp add ${PROGRAM} -- ${PROGRAM} mcp`,
    },
  },
  omitsBranch: true,
  hooksMissCommands: true,
  sessionFolders: [BELOW_HOME],
  launch: { start: (prompt) => [prompt], resume: (id) => ['--session', id] },

  findTranscripts: (source) =>
    candidatesIn(source, LAYOUT)
      .flatMap((path) => describe(path) ?? [])
      .filter(hasConversation),

  readTranscript({ path, cwd = describe(path)?.cwd, upTo }, progress) {
    return readTranscriptFile(path, (time) => new TranscriptParser(cwd, time), progress, upTo);
  },

  originals: ({ path }) => [{ name: basename(path), records: recordsIn(path) }],
  // The extension only says when to read the session's file.
  readPayload: () => [],
};

function describe(path: string): Transcript | undefined {
  const header = peekTranscript(path, (record) => record);
  const id = header?.type === 'session' && asString(header.id);
  return id ? { id, path, cwd: asString(header.cwd) } : undefined;
}

function hasConversation({ path }: Transcript): boolean {
  return peekTranscript(path, ({ type }) => type === 'message' || undefined) ?? false;
}
