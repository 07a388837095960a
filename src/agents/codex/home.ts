import { homedir } from 'node:os';
import { join } from 'node:path';
import { asString } from '../../base/json.js';

export function codexHome(): string {
  return asString(process.env.CODEX_HOME) ?? join(homedir(), '.codex');
}
