import { asObject, asString, type JsonObject } from '../../base/json.js';
import { maySaveLesson, type HookPhase, type HookProtocol, type Moment } from '../hook-protocol.js';
import { shellOfSystem } from '../shell-in-use.js';
import { readShellResult, textOfParts, typedText } from './text.js';

export const SHELL_TOOL = 'run_shell_command';
export const WRITING_TOOLS = ['replace', 'write_file'];

export const PHASES = new Map<string, HookPhase>([
  ['SessionStart', 'start'],
  ['BeforeAgent', 'prompt'],
  ['BeforeTool', 'ignored'],
  ['AfterTool', 'work'],
  ['AfterAgent', 'stop'],
  ['SessionEnd', 'stop'],
]);

export const geminiHooks: HookProtocol = {
  describe(given, payload, env) {
    const event = asString(payload.hook_event_name) ?? given;
    const cwd = asString(payload.cwd);
    return {
      event,
      sessionId: asString(payload.session_id),
      // The other events fire for every model request, and carry the whole conversation.
      phase: PHASES.get(event) ?? 'ignored',
      endsSession: event === 'SessionEnd',
      directories: [cwd, asString(env.GEMINI_PROJECT_DIR)],
      cwd,
      // On a resume, SessionStart names a stub that is deleted soon after.
      transcriptPath: event === 'SessionStart' ? undefined : asString(payload.transcript_path),
      subagent: undefined,
    };
  },
  momentOf,
  answerPrompt: (reason) => JSON.stringify({ decision: 'deny', reason }),
  showsNotices: true,
  replyWith(event, answer) {
    const { notice: systemMessage } = answer;
    if ('denial' in answer)
      return JSON.stringify({ decision: 'deny', reason: answer.denial, systemMessage });
    const hookSpecificOutput = answer.context
      ? { hookEventName: event, additionalContext: answer.context }
      : undefined;
    return JSON.stringify({ hookSpecificOutput, systemMessage });
  },
};

export function fileOf(input: JsonObject): string | undefined {
  return asString(input.file_path) ?? asString(input.absolute_path);
}

/**
 * SessionStart stays silent. Its text would be put in front of the first prompt, and a resume drops
 * such a message from the history, with the person's own words in it.
 */
function momentOf(event: string, payload: JsonObject): Moment | undefined {
  if (event === 'BeforeAgent') {
    return { kind: 'prompt', text: typedText(asString(payload.prompt) ?? ''), mayOpen: true };
  }
  const tool = asString(payload.tool_name) ?? '';
  const input = asObject(payload.tool_input);
  const files = [fileOf(input) ?? []].flat();
  const command = tool === SHELL_TOOL ? asString(input.command) : undefined;
  const action = {
    command,
    shell: shellOfSystem(payload.cwd),
    writes: WRITING_TOOLS.includes(tool) ? files : [],
    content: asString(input.new_string ?? input.content),
  };

  // Context from BeforeTool never reaches the model, so a warning waits until afterwards.
  if (event === 'BeforeTool') return { kind: 'before-tool', ...action, warnsLater: true };
  if (event !== 'AfterTool') return undefined;
  if (maySaveLesson(tool, command)) return { kind: 'after-tool', files: [], maySave: true };
  if (command === undefined) return { kind: 'after-tool', files, did: action };
  const { exit, output } = readShellResult(textOfParts(asObject(payload.tool_response).llmContent));
  const mayHaveFailed = exit !== 0 || /[|;\n]/.test(command);
  return { kind: 'after-tool', files, failure: mayHaveFailed ? output : undefined, did: action };
}
