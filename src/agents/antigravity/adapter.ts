import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import type { AgentAdapter } from '../adapter.js';
import { readTranscriptFile, recordsIn } from '../jsonl/transcript-file.js';
import { BELOW_HOME, findTranscripts } from './transcript-files.js';
import { TranscriptParser } from './transcript-parser.js';

export const antigravity: AgentAdapter = {
  name: 'antigravity',
  home: () => join(homedir(), BELOW_HOME),
  setup: {
    title: 'Antigravity CLI',
    signs: { program: 'agy', inCheckout: [] },
    skipsSharedInSubdirectories: false,
    troubleshooting: 'Its conversations are recorded only by "backstory import".',
    importOnly: 'Import its conversations with: backstory import --agent antigravity',
    files: () => [],
  },
  sessionFolders: [`${BELOW_HOME}/brain`],
  launch: { resume: (id) => ['--conversation', id] },
  findTranscripts,
  readTranscript: ({ id, path, cwd }, progress) =>
    readTranscriptFile(path, (time) => new TranscriptParser(id, cwd, time), progress),
  originals: ({ id, path }) => [{ name: `${basename(id)}.jsonl`, records: recordsIn(path) }],
  readPayload: () => [],
};
