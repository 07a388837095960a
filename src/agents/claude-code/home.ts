import { homedir } from 'node:os';
import { join } from 'node:path';
import { asString } from '../../base/json.js';

export function claudeHome(): string {
  return asString(process.env.CLAUDE_CONFIG_DIR) ?? join(homedir(), '.claude');
}

/** Where Claude Code keeps its state, and the person's MCP servers. */
export function claudeStateFile(): string {
  return join(asString(process.env.CLAUDE_CONFIG_DIR) ?? homedir(), '.claude.json');
}
