import { claudeCodeHooks } from './claude-code/hook-protocol.js';
import { codexHooks } from './codex/hook-protocol.js';
import { copilotHooks } from './copilot/hook-protocol.js';
import { cursorHooks } from './cursor/hook-protocol.js';
import { geminiHooks } from './gemini-cli/hook-protocol.js';
import type { HookProtocol } from './hook-protocol.js';
import { opencodeHooks } from './opencode/hook-protocol.js';
import { piHooks } from './pi/hook-protocol.js';

export const DEFAULT_AGENT = 'claude-code';

export const HOOK_PROTOCOLS: ReadonlyMap<string, HookProtocol> = new Map([
  ['claude-code', claudeCodeHooks],
  ['codex', codexHooks],
  ['copilot', copilotHooks],
  ['gemini-cli', geminiHooks],
  ['cursor', cursorHooks],
  ['opencode', opencodeHooks],
  ['pi', piHooks],
]);
