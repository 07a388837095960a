import { basename } from 'node:path';
import type { AgentAdapter } from '../adapter.js';
import { readTranscriptFile, recordsIn } from '../jsonl/transcript-file.js';
import { claudeHome } from './home.js';
import { readPayload } from './payloads.js';
import { setup } from './setup.js';
import { findTranscripts, subagentFiles, subagentIdOf } from './transcript-files.js';
import { TranscriptParser } from './transcript-parser.js';

export const claudeCode: AgentAdapter = {
  name: 'claude-code',
  home: claudeHome,
  setup,
  sessionFolders: ['.claude/projects'],
  // Without the dashes, a flag that takes a list would swallow the prompt.
  launch: { start: (prompt) => ['--', prompt], resume: (id) => ['--resume', id] },
  findTranscripts,
  readPayload,

  originals: (transcript) => [
    { name: basename(transcript.path), records: recordsIn(transcript.path) },
    ...subagentFiles(transcript).map((path) => ({
      name: `${basename(transcript.path, '.jsonl')}/subagents/${basename(path)}`,
      records: recordsIn(path),
    })),
  ],

  *readTranscript(transcript, progress) {
    const mainParser = (time: string) => new TranscriptParser(time, undefined, transcript.path);
    yield* readTranscriptFile(transcript.path, mainParser, progress, transcript.upTo);
    for (const path of subagentFiles(transcript)) {
      const parser = (time: string) => new TranscriptParser(time, subagentIdOf(path));
      yield* readTranscriptFile(path, parser, progress);
    }
  },
};
