import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { asObject, asString, asTime, type JsonObject } from '../../base/json.js';
import type { Observation, Origin } from '../../events/observation.js';
import type { AgentAdapter, PayloadStamp } from '../adapter.js';
import { unknownRecord } from '../gaps.js';
import { readTranscriptFile, recordsIn } from '../jsonl/transcript-file.js';
import { setup } from './setup.js';
import { textOfParts, typedText } from './text.js';
import { observeToolCall } from './tool-calls.js';
import * as files from './transcript-files.js';
import { TranscriptParser } from './transcript-parser.js';

function readPayload(payload: JsonObject, stamp: PayloadStamp): Observation[] {
  const origin: Origin = { id: `hook:${stamp.id}`, at: stamp.at, hook: true };
  if (stamp.event === 'BeforeAgent') {
    const text = typedText(asString(payload.prompt) ?? '');
    return text === '' ? [] : [{ ...origin, kind: 'prompt', text }];
  }
  // Calls have no id here, and a turn's replies come joined, so neither could be matched up.
  if (stamp.hasTranscript) return [];

  if (stamp.event === 'AfterAgent') {
    const text = asString(payload.prompt_response)?.trim();
    return text ? [{ ...origin, kind: 'reply', text }] : [];
  }
  if (stamp.event !== 'AfterTool') return [];
  const response = asObject(payload.tool_response);
  return [
    observeToolCall({
      origin,
      tool: asString(payload.tool_name) ?? 'unknown',
      input: asObject(payload.tool_input),
      cwd: asString(payload.cwd),
      text: textOfParts(response.llmContent),
      display: asObject(response.returnDisplay),
      error: asString(asObject(response.error).message),
    }),
  ];
}

export const geminiCli: AgentAdapter = {
  name: 'gemini-cli',
  home: files.geminiHome,
  setup,
  omitsBranch: true,
  sessionFolders: ['.gemini/tmp'],
  launch: {
    start: (prompt) => ['--prompt-interactive', prompt],
    resume: (id) => ['--resume', id],
  },
  findTranscripts: files.findTranscripts,
  readPayload,

  originals: (transcript) => [
    {
      name: `${basename(transcript.path).replace(/\.jsonl?$/, '')}.jsonl`,
      records: withDirectory(files.recordsOf(transcript.path), transcript.cwd),
    },
    ...files.subagentFiles(transcript).map((path) => ({
      name: `${basename(transcript.id)}/${basename(path)}`,
      records: recordsIn(path),
    })),
  ],

  *readTranscript(transcript, progress) {
    const { path, cwd = files.directoryOf(path), upTo } = transcript;
    if (files.isDocument(path)) yield readDocument(path, cwd);
    else yield* readTranscriptFile(path, (time) => new TranscriptParser(time, cwd), progress, upTo);

    for (const file of files.subagentFiles(transcript)) {
      const parser = (time: string) => new TranscriptParser(time, cwd, basename(file, '.jsonl'));
      yield* readTranscriptFile(file, parser, progress);
    }
  },
};

function readDocument(path: string, cwd: string | undefined): Observation[] {
  const written = statSync(path).mtime.toISOString();
  const parser = new TranscriptParser(written, cwd);
  const found: Observation[] = [];
  for (const record of files.recordsOf(path)) {
    if (parser.read(record, 0, found) !== 'unknown') continue;
    const origin = { id: asString(record.id) ?? '', at: asTime(record.timestamp) ?? written };
    found.push(unknownRecord(origin, record.type));
  }
  return [...found, ...parser.finish()];
}

/** A copy lacks the files around it that say where the session ran. */
function* withDirectory(records: Iterable<JsonObject>, cwd: string | undefined) {
  for (const record of records) {
    yield cwd && 'projectHash' in record ? { directories: [cwd], ...record } : record;
  }
}
