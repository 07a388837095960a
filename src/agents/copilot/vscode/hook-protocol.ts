/** Its events keep their capitals, by which the rest of this adapter knows them from the CLI's. */
import { asString, type JsonObject } from '../../../base/json.js';
import { maySaveLesson, type HookCall, type HookPhase, type Moment } from '../../hook-protocol.js';
import { shellOfSystem } from '../../shell-in-use.js';
import { eventNamedIn } from './payload-sign.js';
import { filesWritten, textWritten, toolUseOf } from './tool-use.js';

const PHASES = new Map<string, HookPhase>([
  ['SessionStart', 'start'],
  ['UserPromptSubmit', 'prompt'],
  ['PostToolUse', 'work'],
  ['PreCompact', 'work'],
  ['Stop', 'stop'],
]);

export function isVsCodeEvent(event: string): boolean {
  return /^[A-Z]/.test(event);
}

export function describe(payload: JsonObject): HookCall {
  const event = eventNamedIn(payload);
  const cwd = asString(payload.cwd);
  return {
    event,
    sessionId: asString(payload.session_id ?? payload.sessionId),
    phase: PHASES.get(event ?? '') ?? 'ignored',
    // It has no event for that.
    endsSession: false,
    directories: [cwd],
    cwd,
    transcriptPath: asString(payload.transcript_path),
    subagent: asString(payload.agent_id),
  };
}

export function momentOf(event: string, payload: JsonObject): Moment | undefined {
  if (event === 'SessionStart' || event === 'SubagentStart')
    return { kind: 'start', isFresh: true };
  if (event === 'UserPromptSubmit') return { kind: 'prompt', text: asString(payload.prompt) ?? '' };
  const use = toolUseOf(payload.tool_name, payload.tool_input);
  const { command } = use;
  const [reads, writes] = [use.reads ? [use.reads] : [], filesWritten(use)];
  if (event === 'PreToolUse') {
    const shell = shellOfSystem(payload.cwd);
    return { kind: 'before-tool', command, shell, reads, writes, content: textWritten(use) };
  }
  if (event !== 'PostToolUse') return undefined;
  if (maySaveLesson(use.tool, command)) return { kind: 'after-tool', files: [], maySave: true };
  // A terminal does not always know the exit status, so any command may have failed.
  if (command !== undefined) {
    return { kind: 'after-tool', files: [], failure: asString(payload.tool_response) };
  }
  const files = [...reads, ...writes];
  return files.length > 0 ? { kind: 'after-tool', files } : undefined;
}
