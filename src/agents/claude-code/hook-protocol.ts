import { asString } from '../../model/json.js';
import type { HookPhase, HookProtocol } from '../hook-protocol.js';

const PHASES = new Map<string, HookPhase>([
  ['SessionStart', 'start'],
  ['UserPromptSubmit', 'prompt'],
  ['Stop', 'stop'],
  ['StopFailure', 'stop'],
  ['Interrupt', 'stop'],
  ['SessionEnd', 'stop'],
  // What these announce is recorded once it has happened.
  ['PreToolUse', 'ignored'],
  ['PermissionRequest', 'ignored'],
  ['MessageDisplay', 'ignored'],
  ['Notification', 'ignored'],
]);

export const claudeCodeHooks: HookProtocol = {
  describe(event, payload, env) {
    const cwd = asString(payload.cwd);
    return {
      sessionId: asString(payload.session_id),
      phase: PHASES.get(event) ?? 'work',
      endsSession: event === 'SessionEnd',
      // `cwd` follows the agent's `cd`, possibly into another repository.
      directories: [asString(env.CLAUDE_PROJECT_DIR), cwd],
      cwd,
      transcriptPath: asString(payload.transcript_path),
    };
  },
};
