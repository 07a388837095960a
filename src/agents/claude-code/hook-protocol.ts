import { asString, type JsonObject } from '../../base/json.js';
import { COPILOT_HOOKS, personalHooksPath } from '../copilot/home.js';
import { isFromVsCode } from '../copilot/vscode/payload-sign.js';
import type { Borrower, HookPhase, HookProtocol } from '../hook-protocol.js';
import { interventionIn } from './interventions.js';
import { answerPrompt, AWAITED_TOOLS, momentOf, replyWith } from './moments.js';

const PHASES = new Map<string, HookPhase>([
  ['SessionStart', 'start'],
  ['UserPromptSubmit', 'prompt'],
  ['PostToolUse', 'work'],
  ['PostToolUseFailure', 'work'],
  ['PostToolBatch', 'work'],
  ['SubagentStop', 'work'],
  ['PreCompact', 'work'],
  ['Stop', 'stop'],
  ['StopFailure', 'stop'],
  ['Interrupt', 'stop'],
  ['SessionEnd', 'stop'],
  // What these announce is recorded once it has happened.
  ['PreToolUse', 'ignored'],
  ['SubagentStart', 'ignored'],
  ['PermissionRequest', 'ignored'],
  ['MessageDisplay', 'ignored'],
  ['Notification', 'ignored'],
]);

/** These hooks would not see its edits, and `import` adds nothing to what hooks have recorded. */
const CURSOR: Borrower = { agent: 'cursor' };

/** Hook commands are also written by hand, as `post-tool-use` or with a slip. */
function eventOf(given: string, payload: JsonObject): string | undefined {
  const own = asString(payload.hook_event_name);
  return knownEvent(given) ?? (own && (knownEvent(own) ?? own));
}

function knownEvent(name: string): string | undefined {
  const letters = name.replace(/[^a-z]/gi, '').toLowerCase();
  return [...PHASES.keys()].find((event) => event.toLowerCase() === letters);
}

/**
 * Variables alone do not tell, since a Claude Code that is started from another agent's shell
 * inherits them. Its own payloads always name a transcript, and have no time.
 */
function borrower(payload: JsonObject, env: NodeJS.ProcessEnv): Borrower | undefined {
  const isForeign = 'timestamp' in payload || !payload.transcript_path;
  if (payload.cursor_version ?? payload.conversation_id) return CURSOR;
  const isCopilot = (isForeign && env.COPILOT_CLI) || isFromVsCode(payload, env);
  if (isCopilot)
    return {
      agent: 'copilot',
      ownHooks: { inProject: COPILOT_HOOKS, personal: personalHooksPath() },
    };
  return isForeign && env.CURSOR_VERSION ? CURSOR : undefined;
}

export const claudeCodeHooks: HookProtocol = {
  borrower,
  describe(given, payload, env) {
    const event = eventOf(given, payload);
    const cwd = asString(payload.cwd);
    return {
      event,
      sessionId: asString(payload.session_id),
      phase: PHASES.get(event ?? '') ?? 'work',
      endsSession: event === 'SessionEnd',
      startsFork: event === 'SessionStart' && payload.source === 'fork',
      // `cwd` follows the agent's `cd`, possibly into another repository.
      directories: [asString(env.CLAUDE_PROJECT_DIR), cwd],
      cwd,
      transcriptPath: asString(payload.transcript_path),
      subagent: asString(payload.agent_id),
      mayBeLate:
        event === 'PostToolUse' && !AWAITED_TOOLS.includes(asString(payload.tool_name) ?? ''),
    };
  },
  momentOf,
  interventionIn,
  answerPrompt,
  showsNotices: true,
  replyWith,
};
