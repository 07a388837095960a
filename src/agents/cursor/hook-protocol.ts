import {
  asArray,
  asCount,
  asObject,
  asString,
  isObject,
  parseJson,
  type JsonObject,
} from '../../base/json.js';
import type { HookPhase, HookProtocol, Moment } from '../hook-protocol.js';
import { shellOfSystem } from '../shell-in-use.js';

export const SHELL_TOOL = 'Shell';
export const WRITING_TOOLS = ['Write', 'StrReplace', 'Edit', 'Delete'];

export const PHASES = new Map<string, HookPhase>([
  ['sessionStart', 'start'],
  ['beforeSubmitPrompt', 'prompt'],
  ['preToolUse', 'ignored'],
  ['postToolUse', 'work'],
  ['postToolUseFailure', 'work'],
  ['afterFileEdit', 'work'],
  ['afterAgentResponse', 'work'],
  ['preCompact', 'work'],
  ['stop', 'stop'],
  ['sessionEnd', 'stop'],
]);

export const cursorHooks: HookProtocol = {
  describe(given, payload, env) {
    const event = asString(payload.hook_event_name) ?? given;
    return {
      event,
      sessionId: sessionIdOf(payload),
      phase: PHASES.get(event) ?? 'ignored',
      endsSession: event === 'sessionEnd',
      directories: [asString(env.CURSOR_PROJECT_DIR), rootOf(payload), asString(payload.cwd)],
      cwd: asString(payload.cwd) ?? rootOf(payload),
      // It has no times, ids or results, so the payloads are the source.
      transcriptPath: undefined,
      subagent: undefined,
    };
  },
  momentOf,
  replyWith(event, answer) {
    if ('denial' in answer) {
      const { denial } = answer;
      return JSON.stringify({ permission: 'deny', user_message: denial, agent_message: denial });
    }
    const goOn = event === 'beforeSubmitPrompt' && { continue: true };
    return JSON.stringify({ ...goOn, additional_context: answer.context });
  },
};

export function sessionIdOf(payload: JsonObject): string | undefined {
  return asString(payload.conversation_id) ?? asString(payload.session_id);
}

export function rootOf(payload: JsonObject): string | undefined {
  // On Windows it is `/c:/shop`, which is no path there.
  return asString(asArray(payload.workspace_roots)[0])?.replace(/^\/(?=[A-Za-z]:)/, '');
}

/** Hooks say `file_path`, and transcripts `path`. */
export function fileOf(input: JsonObject): string | undefined {
  return asString(input.file_path) ?? asString(input.path);
}

/** `tool_output` is JSON in a string, or in some versions the bare output. */
export function shellResultOf(payload: JsonObject): { exit: number | null; output: string } {
  const given = payload.tool_output ?? payload.error_message;
  const result = typeof given === 'string' ? parseJson(given) : given;
  if (!isObject(result)) return { exit: null, output: asString(given) ?? '' };
  const printed = [result.output, result.stdout, result.stderr].flatMap(
    (text) => asString(text) ?? [],
  );
  return { exit: asCount(result.exitCode) ?? null, output: printed.join('\n') };
}

function momentOf(event: string, payload: JsonObject): Moment | undefined {
  if (event === 'sessionStart') return { kind: 'start', isFresh: true };
  if (event === 'beforeSubmitPrompt')
    return { kind: 'prompt', text: asString(payload.prompt) ?? '' };

  const tool = asString(payload.tool_name) ?? '';
  const input = asObject(payload.tool_input);
  const files = [fileOf(input) ?? []].flat();
  const command = tool === SHELL_TOOL ? asString(input.command) : undefined;
  const shell = shellOfSystem(rootOf(payload) ?? payload.cwd);
  const action = { command, shell, writes: WRITING_TOOLS.includes(tool) ? files : [] };

  // Only the hooks after a tool are documented to take context.
  if (event === 'preToolUse') return { kind: 'before-tool', ...action, warnsLater: true };
  if (!event.startsWith('postToolUse') || payload.failure_type === 'permission_denied') {
    return undefined;
  }
  const result = command === undefined ? undefined : shellResultOf(payload);
  const mayHaveFailed = result?.exit !== 0 || /[|;\n]/.test(command ?? '');
  const failure = mayHaveFailed ? result?.output : undefined;
  return { kind: 'after-tool', files, failure, did: action };
}
