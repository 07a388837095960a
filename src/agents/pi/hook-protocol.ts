/** The payloads are those of our own extension, in extension.ts. */
import { asArray, asObject, asString, type JsonObject } from '../../base/json.js';
import { maySaveLesson, type HookPhase, type HookProtocol, type Moment } from '../hook-protocol.js';
import { shellOfTool } from '../shell-in-use.js';

/** The session's file holds what happens in between, so other calls matter only if the memory spoke. */
const PHASES = new Map<string, HookPhase>([
  ['session_start', 'start'],
  ['before_agent_start', 'prompt'],
  ['agent_end', 'stop'],
  ['session_shutdown', 'stop'],
]);

export const SHELL_TOOLS: unknown[] = ['bash', 'powershell'];

/** Models copy the `@` with which a person mentions a file, and Pi takes it off. */
export function fileOf(input: JsonObject): string | undefined {
  return asString(input.path ?? input.file_path)?.replace(/^@/, '');
}

/** Older versions make one replacement a call. */
export function replacementsOf(input: JsonObject) {
  return [input, ...asArray(input.edits).map(asObject)]
    .filter((edit) => 'oldText' in edit)
    .map((edit) => ({ before: asString(edit.oldText) ?? '', after: asString(edit.newText) ?? '' }));
}

function momentOf(event: string, payload: JsonObject): Moment | undefined {
  const input = asObject(payload.input);
  const command = SHELL_TOOLS.includes(payload.toolName) ? asString(input.command) : undefined;
  const files = [fileOf(input) ?? []].flat();
  switch (event) {
    case 'session_start':
      // The opening is part of the system prompt, which is made anew for every run.
      return { kind: 'start', isFresh: true };
    case 'before_agent_start':
      return { kind: 'prompt', text: asString(payload.prompt) ?? '' };
    case 'tool_call': {
      if (payload.toolName === 'read') return { kind: 'before-tool', reads: files, writes: [] };
      const replaced = replacementsOf(input).map(({ after }) => after);
      const content = asString(input.content) ?? replaced.join('\n');
      const shell = shellOfTool(payload.toolName);
      return { kind: 'before-tool', command, shell, writes: files, content };
    }
    case 'tool_result': {
      if (command === undefined) return { kind: 'after-tool', files };
      if (maySaveLesson('', command)) return { kind: 'after-tool', files, maySave: true };
      // Behind a pipe or a list, a command can fail and still exit 0.
      const mayHaveFailed = payload.isError === true || /[|;\n]/.test(command);
      return mayHaveFailed
        ? { kind: 'after-tool', files, failure: asString(payload.output) }
        : undefined;
    }
    default:
      return undefined;
  }
}

export const piHooks: HookProtocol = {
  describe(event, payload) {
    const cwd = asString(payload.cwd);
    return {
      event,
      sessionId: asString(payload.sessionId),
      phase: PHASES.get(event) ?? 'ignored',
      endsSession: event === 'session_shutdown',
      startsFork: event === 'session_start' && payload.reason === 'fork',
      directories: [cwd],
      cwd,
      transcriptPath: asString(payload.sessionFile),
      subagent: undefined,
    };
  },
  momentOf,
  replyWith: (_event, answer) => JSON.stringify(answer),
};
