import { basename } from 'node:path';
import { asObject, asString } from '../../base/json.js';
import type { AgentAdapter, Transcript } from '../adapter.js';
import { candidatesIn } from '../jsonl/files.js';
import { peekTranscript, readTranscriptFile, recordsIn } from '../jsonl/transcript-file.js';
import { copilotHome, EVENTS_FILE, SESSIONS_FOLDER } from './home.js';
import { readPayload } from './payloads.js';
import { setup } from './setup.js';
import { TranscriptParser } from './transcript-parser.js';

const BELOW_HOME = `.copilot/${SESSIONS_FOLDER}`;
const LAYOUT = { below: [BELOW_HOME, SESSIONS_FOLDER], ending: '.jsonl', levels: 1 };

export const copilot: AgentAdapter = {
  name: 'copilot',
  home: copilotHome,
  setup,
  writesLate: true,
  sessionFolders: [BELOW_HOME],
  launch: { start: (prompt) => ['--interactive', prompt], resume: (id) => [`--resume=${id}`] },
  readPayload,

  findTranscripts: (source) =>
    candidatesIn(source, LAYOUT)
      .flatMap((path) => describe(path) ?? [])
      .filter(hasConversation),

  originals: ({ id, path }) => [
    { name: `${basename(id)}/${EVENTS_FILE}`, records: recordsIn(path) },
  ],

  readTranscript({ id, path, cwd = describe(path)?.cwd, upTo }, progress) {
    return readTranscriptFile(path, (time) => new TranscriptParser(id, cwd, time), progress, upTo);
  },
};

function describe(path: string): Transcript | undefined {
  const first = peekTranscript(path, (record) => record);
  const { sessionId, context } = asObject(first?.data);
  const id = first?.type === 'session.start' && asString(sessionId);
  return id ? { id, path, cwd: asString(asObject(context).cwd) } : undefined;
}

/** A start that no prompt followed may leave a file too. */
function hasConversation({ path }: Transcript): boolean {
  return peekTranscript(path, ({ type }) => type === 'user.message' || undefined) ?? false;
}
