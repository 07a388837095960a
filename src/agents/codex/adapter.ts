import { basename } from 'node:path';
import type { AgentAdapter, ReadProgress } from '../adapter.js';
import { readTranscriptFile, recordsIn } from '../jsonl/transcript-file.js';
import { codexHome } from './home.js';
import { readPayload } from './payloads.js';
import {
  COMPRESSED,
  findTranscripts,
  headerOf,
  SESSION_FOLDERS,
  subagentFiles,
  subagentIn,
} from './rollout-files.js';
import { RolloutParser } from './rollout-parser.js';
import { setup } from './setup.js';

export const codex: AgentAdapter = {
  name: 'codex',
  home: codexHome,
  setup,
  // A rollout names only the branch that it began on.
  omitsBranch: true,
  sessionFolders: SESSION_FOLDERS.map((name) => `.codex/${name}`),
  launch: { start: (prompt) => [prompt], resume: (id) => ['resume', id] },
  findTranscripts,
  subagentIn,
  readPayload,

  originals: (transcript) =>
    [transcript.path, ...subagentFiles(transcript)].map((path) => ({
      name: basename(path).replace(COMPRESSED, ''),
      records: recordsIn(path),
    })),

  *readTranscript(transcript, progress) {
    yield* readRollout(transcript.path, progress, transcript.upTo);
    for (const path of subagentFiles(transcript)) yield* readRollout(path, progress);
  },
};

function readRollout(path: string, progress: ReadProgress, upTo?: number) {
  const header = headerOf(path);
  if (!header) return [];
  return readTranscriptFile(path, (time) => new RolloutParser(path, header, time), progress, upTo);
}
