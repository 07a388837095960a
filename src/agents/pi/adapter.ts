import { basename } from 'node:path';
import { asString } from '../../base/json.js';
import type { AgentAdapter, Transcript } from '../adapter.js';
import { candidatesIn } from '../jsonl/files.js';
import { peekTranscript, readTranscriptFile, recordsIn } from '../jsonl/transcript-file.js';
import { piHome, setup } from './setup.js';
import { TranscriptParser } from './transcript-parser.js';

const BELOW_HOME = '.pi/agent/sessions';
const LAYOUT = { below: [BELOW_HOME, 'agent/sessions', 'sessions'], ending: '.jsonl', levels: 1 };

export const pi: AgentAdapter = {
  name: 'pi',
  home: piHome,
  otherHomes: () => [asString(process.env.PI_CODING_AGENT_SESSION_DIR) ?? []].flat(),
  setup,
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
