import type { JsonObject } from '../model/json.js';
import { claudeCodeHooks } from './claude-code/hook-protocol.js';

/** Where in a session a hook fires. A turn runs from `prompt` to `stop`. */
export type HookPhase = 'start' | 'prompt' | 'work' | 'stop' | 'ignored';

export interface HookCall {
  /** In the agent's own spelling. Undefined when neither the command nor the payload names one. */
  event: string | undefined;
  sessionId: string | undefined;
  phase: HookPhase;
  endsSession: boolean;
  /** Where to look for the repository, best guess first. */
  directories: (string | undefined)[];
  cwd: string | undefined;
  transcriptPath: string | undefined;
}

/** The little that the hook entry must know of an agent. It is loaded on every tool call. */
export interface HookProtocol {
  describe(event: string, payload: JsonObject, env: NodeJS.ProcessEnv): HookCall;
}

export const DEFAULT_AGENT = 'claude-code';

export const HOOK_PROTOCOLS: ReadonlyMap<string, HookProtocol> = new Map([
  ['claude-code', claudeCodeHooks],
]);
