import { asObject, asString, type JsonObject } from '../../base/json.js';
import type { HookAnswer, Moment } from '../hook-protocol.js';
import { readUserText } from './user-text.js';

export const WRITING_TOOLS = ['Edit', 'MultiEdit', 'Write', 'NotebookEdit'];
export const SHELL_TOOL = 'Bash';

export function momentOf(event: string, payload: JsonObject): Moment | undefined {
  const tool = asString(payload.tool_name) ?? '';
  const input = asObject(payload.tool_input);
  const file = asString(input.file_path) ?? asString(input.notebook_path);
  const files = file === undefined ? [] : [file];
  const command = tool === SHELL_TOOL ? asString(input.command) : undefined;

  switch (event) {
    case 'SessionStart':
      return { kind: 'start', isFresh: payload.source !== 'resume' };
    case 'SubagentStart':
      return { kind: 'start', isFresh: true };
    case 'UserPromptSubmit': {
      const said = readUserText(asString(payload.prompt) ?? '');
      return said.kind === 'typed' || said.kind === 'plan'
        ? { kind: 'prompt', text: said.text }
        : undefined;
    }
    case 'PreToolUse':
      return { kind: 'before-tool', command, writes: WRITING_TOOLS.includes(tool) ? files : [] };
    case 'PostToolUseFailure':
      return command
        ? { kind: 'after-tool', files: [], failure: asString(payload.error) }
        : undefined;
    case 'PostToolUse': {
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

export function replyWith(event: string, answer: HookAnswer): string {
  const said =
    'denial' in answer
      ? { permissionDecision: 'deny', permissionDecisionReason: answer.denial }
      : { additionalContext: answer.context };
  return JSON.stringify({ hookSpecificOutput: { hookEventName: event, ...said } });
}
