import { homedir } from 'node:os';
import { join } from 'node:path';
import { asString } from '../../base/json.js';

export const COPILOT_HOOKS = '.github/hooks/backstory.json';
export const SESSIONS_FOLDER = 'session-state';
export const EVENTS_FILE = 'events.jsonl';

export function copilotHome(): string {
  return asString(process.env.COPILOT_HOME) ?? join(homedir(), '.copilot');
}

export function personalHooksPath(): string {
  return join(copilotHome(), 'hooks', 'backstory.json');
}
