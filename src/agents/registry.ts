import { UsageError } from '../base/errors.js';
import type { AgentAdapter } from './adapter.js';
import { amp } from './amp/adapter.js';
import { antigravity } from './antigravity/adapter.js';
import { claudeCode } from './claude-code/adapter.js';
import { codex } from './codex/adapter.js';
import { copilot } from './copilot/adapter.js';
import { cursor } from './cursor/adapter.js';
import { geminiCli } from './gemini-cli/adapter.js';
import { opencode } from './opencode/adapter.js';
import { pi } from './pi/adapter.js';

export const ADAPTERS: readonly AgentAdapter[] = [
  claudeCode,
  codex,
  copilot,
  geminiCli,
  opencode,
  pi,
  cursor,
  amp,
  antigravity,
];

export function adapterNamed(name: string): AgentAdapter {
  const adapter = ADAPTERS.find((candidate) => candidate.name === name);
  if (adapter) return adapter;
  const known = ADAPTERS.map((candidate) => candidate.name).join(', ');
  throw new UsageError(`There is no agent named "${name}".`, `Choose from: ${known}.`);
}
