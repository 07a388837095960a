import type { AgentAdapter } from '../adapter.js';
import { dataHome } from '../data-home.js';
import { setup } from './setup.js';
import { findTranscripts, originalRecords, readTranscript } from './transcripts.js';

export const opencode: AgentAdapter = {
  name: 'opencode',
  home: () => dataHome('opencode'),
  setup,
  isReadWhole: true,
  hooksMissCommands: true,
  // Its sessions share one database with its credentials.
  sessionFolders: [],
  launch: { start: (prompt) => ['--prompt', prompt], resume: (id) => ['--session', id] },
  findTranscripts,
  readTranscript,
  originals: (transcript) => [
    { name: `${encodeURIComponent(transcript.id)}.jsonl`, records: originalRecords(transcript) },
  ],
  // The plugin only says when to read the database.
  readPayload: () => [],
};
