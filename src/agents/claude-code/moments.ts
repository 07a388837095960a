import { asArray, asObject, asString, type JsonObject } from '../../base/json.js';
import { maySaveLesson, type HookAnswer, type Moment } from '../hook-protocol.js';
import { shellOfTool } from '../shell-in-use.js';
import { readUserText } from './user-text.js';

export const WRITING_TOOLS = ['Edit', 'MultiEdit', 'Write', 'NotebookEdit'];
export const SHELL_TOOL = 'Bash';
export const SAVING_TOOL = 'mcp__backstory__save';
export const GUARDED_TOOLS = [SHELL_TOOL, 'PowerShell', 'Read', ...WRITING_TOOLS];
/**
 * The hook after these may have an answer for the model's very next request. After any other tool
 * it only records, since a file's lessons came before the call, so the agent does not wait for it.
 */
export const AWAITED_TOOLS = [SHELL_TOOL, 'PowerShell', SAVING_TOOL];

export function momentOf(event: string, payload: JsonObject): Moment | undefined {
  const tool = asString(payload.tool_name) ?? '';
  const input = asObject(payload.tool_input);
  const file = asString(input.file_path) ?? asString(input.notebook_path);
  const files = file === undefined ? [] : [file];
  const shell = shellOfTool(tool);
  const command = tool === SHELL_TOOL || shell ? asString(input.command) : undefined;

  switch (event) {
    case 'SessionStart':
      return {
        kind: 'start',
        isFresh: payload.source !== 'resume',
        isMidway: payload.source === 'compact',
      };
    case 'SubagentStart':
      return { kind: 'start', isFresh: true };
    case 'UserPromptSubmit': {
      const said = readUserText(asString(payload.prompt) ?? '');
      return said.kind === 'typed' || said.kind === 'plan'
        ? { kind: 'prompt', text: said.text }
        : undefined;
    }
    case 'PreToolUse':
      if (!WRITING_TOOLS.includes(tool))
        return { kind: 'before-tool', command, shell, reads: files, writes: [] };
      return { kind: 'before-tool', writes: files, content: contentOf(input) };
    case 'PostToolUseFailure':
      if (maySaveLesson(tool, command)) return { kind: 'after-tool', files: [], maySave: true };
      if (command) return { kind: 'after-tool', files: [], failure: asString(payload.error) };
      // A search in a folder that is not there.
      return { kind: 'after-tool', files: [asString(input.path) ?? files].flat() };
    case 'PostToolUse': {
      if (maySaveLesson(tool, command)) return { kind: 'after-tool', files: [], maySave: true };
      if (!command) return files.length > 0 ? { kind: 'after-tool', files } : undefined;
      // Behind a pipe or a list, a command can fail and still exit 0.
      if (!/[|;\n]/.test(command)) return undefined;
      const { stdout, stderr } = asObject(payload.tool_response);
      return {
        kind: 'after-tool',
        files: [],
        failure: `${asString(stdout) ?? ''}\n${asString(stderr) ?? ''}`,
      };
    }
    default:
      return undefined;
  }
}

function contentOf(input: JsonObject): string {
  const edits = [input, ...asArray(input.edits).map(asObject)];
  return edits.flatMap((edit) => asString(edit.new_string ?? edit.content) ?? []).join('\n');
}

export function replyWith(event: string, answer: HookAnswer): string {
  const said =
    'denial' in answer
      ? { permissionDecision: 'deny', permissionDecisionReason: answer.denial }
      : answer.context && { additionalContext: answer.context };
  const hookSpecificOutput = said ? { hookEventName: event, ...said } : undefined;
  return JSON.stringify({ hookSpecificOutput, systemMessage: answer.notice });
}

export function answerPrompt(words: string): string {
  return JSON.stringify({ decision: 'block', reason: words });
}
