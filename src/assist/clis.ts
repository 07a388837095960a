import { claudeCli } from '../agents/claude-code/one-shot.js';
import { geminiCli } from '../agents/gemini-cli/one-shot.js';
import type { AgentCli } from '../agents/one-shot.js';
import { opencodeCli } from '../agents/opencode/one-shot.js';

/** In the order in which they are looked for. */
export const AGENT_CLIS: readonly AgentCli[] = [claudeCli, geminiCli, opencodeCli];

/** Text in a session could steer a model that has tools. */
export const REFUSED_CLIS: ReadonlyMap<string, string> = new Map([
  ['codex', 'it has no switch that turns all of its tools off'],
  ['amp', 'no way is known to turn off all of its tools, plugins and MCP servers'],
]);
