import { BackstoryError } from '../base/errors.js';
import { asObject, asString } from '../base/json.js';
import type { SessionKey } from '../events/session-key.js';

export interface AgentShell {
  agent: string;
  /** Not every agent says which session it is in. */
  session?: SessionKey;
}

/** A variable that each agent sets for the commands that it runs, and one with its session's id. */
const SIGNS = [
  { agent: 'codex', sign: 'CODEX_THREAD_ID', session: 'CODEX_THREAD_ID' },
  { agent: 'copilot', sign: 'COPILOT_AGENT_SESSION_ID', session: 'COPILOT_AGENT_SESSION_ID' },
  { agent: 'copilot', sign: 'COPILOT_CLI' },
  { agent: 'gemini-cli', sign: 'GEMINI_CLI' },
  { agent: 'opencode', sign: 'OPENCODE', session: 'BACKSTORY_OPENCODE_SESSION' },
  { agent: 'pi', sign: 'PI_CODING_AGENT', session: 'PI_SESSION_ID' },
  { agent: 'cursor', sign: 'CURSOR_AGENT' },
  { agent: 'claude-code', sign: 'CLAUDE_CODE_SESSION_ID', session: 'CLAUDE_CODE_SESSION_ID' },
  { agent: 'claude-code', sign: 'CLAUDECODE' },
  { agent: 'codex', sign: 'CODEX_SESSION_ID', session: 'CODEX_SESSION_ID' },
  { agent: 'agent', sign: 'AGENT' },
];

function signIn(env: NodeJS.ProcessEnv) {
  return SIGNS.find(({ sign }) => env[sign]);
}

/** Undefined at a person's own shell. An agent can unset these, so this only prevents accidents. */
export function agentShell(env: NodeJS.ProcessEnv = process.env): AgentShell | undefined {
  const found = signIn(env);
  if (!found) return undefined;
  const id = found.session && env[found.session];
  return { agent: found.agent, session: id ? { agent: found.agent, id } : undefined };
}

/** `action` completes "Only a person may". */
export function requirePerson(action: string, agent = agentShell()): void {
  if (!agent) return;
  const sign = signIn(process.env)?.sign;
  const how = sign ? `, since ${sign} is set` : '';
  throw new BackstoryError(
    `Only a person may ${action}, and this is an agent's shell (${agent.agent}${how}).`,
    'Ask the user to run this in their own terminal.',
  );
}

/** The session behind a call to the MCP server. Codex sets no variables there, and says so in `_meta`. */
export function callingSession(meta: unknown): SessionKey | undefined {
  const { threadId, sessionId = threadId } = asObject(meta);
  const id = asString(threadId) && asString(sessionId);
  return id ? { agent: 'codex', id } : agentShell()?.session;
}
