import { asObject, asString, type JsonObject } from '../../base/json.js';
import { pathsInPatch } from '../apply-patch.js';
import { answerPrompt, replyWith } from '../claude-code/moments.js';
import { maySaveLesson, type HookPhase, type HookProtocol, type Moment } from '../hook-protocol.js';
import { shellOfSystem } from '../shell-in-use.js';
import { typedText } from './text.js';

export const SHELL_TOOL = 'Bash';
export const PATCH_TOOL = 'apply_patch';

export const PHASES = new Map<string, HookPhase>([
  ['SessionStart', 'start'],
  ['UserPromptSubmit', 'prompt'],
  ['PreToolUse', 'ignored'],
  ['PostToolUse', 'work'],
  ['SubagentStart', 'ignored'],
  ['SubagentStop', 'work'],
  ['Stop', 'stop'],
  ['Interrupt', 'stop'],
  ['SessionEnd', 'stop'],
]);

/** Codex has no tool for reading. It reads with commands such as these. */
const PLAIN_READ = /^(?:cat|head|tail|nl|sed -n|Get-Content) ([^;&<>\n]*)$/;

const ADDED_LINE = /^\+.*/gm;

export const codexHooks: HookProtocol = {
  describe(given, payload) {
    const event = asString(payload.hook_event_name) ?? given;
    const cwd = asString(payload.cwd);
    const isAside = isInSubagentsRollout(event, payload);
    return {
      event,
      sessionId: asString(payload.session_id),
      phase: (isAside ? undefined : PHASES.get(event)) ?? 'ignored',
      endsSession: event === 'SessionEnd',
      directories: [cwd],
      cwd,
      transcriptPath: isAside ? undefined : asString(payload.transcript_path),
      subagent: asString(payload.agent_id),
    };
  },
  momentOf,
  answerPrompt,
  showsNotices: true,
  replyWith,
};

/** Such a payload has the session's id, but names the sub-agent's own file. */
export function isInSubagentsRollout(event: string, payload: JsonObject): boolean {
  return Boolean(payload.agent_id && payload.transcript_path) && event !== 'SubagentStop';
}

function momentOf(event: string, payload: JsonObject): Moment | undefined {
  const input = asString(asObject(payload.tool_input).command) ?? '';
  const command = payload.tool_name === SHELL_TOOL ? input : undefined;
  const shell = shellOfSystem(payload.cwd);
  const patched = payload.tool_name === PATCH_TOOL ? pathsInPatch(input) : [];

  switch (event) {
    case 'SessionStart':
    case 'SubagentStart':
      return {
        kind: 'start',
        isFresh: payload.source !== 'resume',
        isMidway: payload.source === 'compact',
      };
    case 'UserPromptSubmit':
      return { kind: 'prompt', text: typedText(asString(payload.prompt) ?? '') };
    case 'PreToolUse':
      if (command === undefined)
        return {
          kind: 'before-tool',
          writes: patched,
          content: input.match(ADDED_LINE)?.join('\n'),
        };
      return { kind: 'before-tool', command, shell, reads: filesRead(command), writes: [] };
    case 'PostToolUse':
      if (maySaveLesson(asString(payload.tool_name) ?? '', command))
        return { kind: 'after-tool', files: [], maySave: true };
      if (command !== undefined) return afterCommand(command, asString(payload.tool_response));
      return patched.length > 0 ? { kind: 'after-tool', files: patched } : undefined;
    default:
      return undefined;
  }
}

/** The payload has no exit status, so any command but a read may have failed. */
function afterCommand(command: string, output: string | undefined): Moment {
  const files = filesRead(command);
  return files ? { kind: 'after-tool', files } : { kind: 'after-tool', files: [], failure: output };
}

/** Undefined for a command that is no plain read. */
function filesRead(command: string): string[] | undefined {
  const words = PLAIN_READ.exec(command)?.[1]
    ?.split('|', 1)[0]
    ?.match(/[^\s'"]+/g);
  return words?.filter((word) => !/^(-|[\d,]+p?$)/.test(word));
}
