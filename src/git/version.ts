import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { git } from './run.js';

/** Such as `2.39.5`, without what a vendor adds. */
export async function gitVersion(directory: string): Promise<string> {
  const answer = await git(directory, ['version']);
  return /\d+(\.\d+)+/.exec(answer)?.[0] ?? answer.trim();
}

export function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, 'en', { numeric: true }) < 0;
}

/** The file that an upgrade of this git replaces. */
export async function gitProgram(directory: string): Promise<string> {
  const folder = (await git(directory, ['--exec-path'])).trim();
  return existsSync(join(folder, 'git')) ? join(folder, 'git') : folder;
}
