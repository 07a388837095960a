import { basename } from 'node:path';
import { asObject, asString, type JsonObject } from '../../base/json.js';
import type { Observation, Origin } from '../../events/observation.js';
import type { AgentAdapter, PayloadStamp, Transcript } from '../adapter.js';
import { candidatesIn } from '../jsonl/files.js';
import { peekTranscript, readTranscriptFile, recordsIn } from '../jsonl/transcript-file.js';
import { copilotHome, EVENTS_FILE, SESSIONS_FOLDER } from './home.js';
import { subagentOf } from './hook-protocol.js';
import { setup } from './setup.js';
import { observeFailure, observeResult } from './tool-calls.js';
import { resultInPayload, toolUseInPayload } from './tool-use.js';
import { TranscriptParser } from './transcript-parser.js';
import { isVsCodeEvent } from './vscode/hook-protocol.js';
import { readPayload as readVsCodePayload } from './vscode/payloads.js';
import * as vscode from './vscode/transcript-files.js';
import { TranscriptParser as VsCodeParser } from './vscode/transcript-parser.js';

function readPayload(payload: JsonObject, stamp: PayloadStamp): Observation[] {
  if (isVsCodeEvent(stamp.event)) return readVsCodePayload(payload, stamp);
  // Calls have no id here, and a prompt does not say whether a person typed it.
  if (stamp.hasTranscript || subagentOf(payload)) return [];
  const origin: Origin = { id: `hook:${stamp.id}`, at: stamp.at, hook: true };
  const call = { ...toolUseInPayload(payload), origin, cwd: asString(payload.cwd) };

  switch (stamp.event) {
    case 'userPromptSubmitted': {
      const text = asString(payload.prompt)?.trim();
      return text ? [{ ...origin, kind: 'prompt', text }] : [];
    }
    case 'postToolUse':
      return observeResult(call, { text: resultInPayload(payload) });
    case 'postToolUseFailure':
      return [observeFailure(call, asString(payload.error))];
    default:
      return [];
  }
}

const BELOW_HOME = `.copilot/${SESSIONS_FOLDER}`;
const LAYOUT = { below: [BELOW_HOME, SESSIONS_FOLDER], ending: '.jsonl', levels: 1 };

export const copilot: AgentAdapter = {
  name: 'copilot',
  home: copilotHome,
  otherHomes: vscode.ownStorages,
  setup,
  writesLate: true,
  sessionFolders: [BELOW_HOME],
  launch: { start: (prompt) => ['--interactive', prompt], resume: (id) => [`--resume=${id}`] },
  readPayload,

  findTranscripts: (source) =>
    [...candidatesIn(source, LAYOUT), ...vscode.transcriptsIn(source)]
      .flatMap((path) => describe(path) ?? [])
      .filter(({ path }) => vscode.hasConversation(path)),

  originals: ({ id, path }) => [
    { name: `${basename(id)}/${EVENTS_FILE}`, records: recordsIn(path) },
  ],

  readTranscript({ id, path, cwd = describe(path)?.cwd, upTo, isBesideHooks = false }, progress) {
    const parser = (time: string) =>
      vscode.isVsCodes(path)
        ? new VsCodeParser(cwd, isBesideHooks, time)
        : new TranscriptParser(id, cwd, time);
    return readTranscriptFile(path, parser, progress, upTo);
  },
};

function describe(path: string): Transcript | undefined {
  const first = peekTranscript(path, (record) => record);
  const { sessionId, context } = asObject(first?.data);
  const id = first?.type === 'session.start' && asString(sessionId);
  if (!id) return undefined;
  return { id, path, cwd: asString(asObject(context).cwd) ?? vscode.workspaceOf(path) };
}
