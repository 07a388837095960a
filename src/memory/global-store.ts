import { existsSync, mkdirSync } from 'node:fs';
import { backstoryHome, globalMemoryPath } from '../config/environment.js';
import { Repository } from '../git/repository.js';
import { git } from '../git/run.js';

/** The user's own tier: the same store as a project's, in a bare repository. Undefined until used. */
export async function openGlobalRepository(): Promise<Repository | undefined> {
  const path = globalMemoryPath();
  return existsSync(`${path}/HEAD`) ? Repository.open(path) : undefined;
}

export async function createGlobalRepository(): Promise<Repository> {
  const existing = await openGlobalRepository();
  if (existing) return existing;
  mkdirSync(globalMemoryPath(), { recursive: true, mode: 0o700 });
  await git(backstoryHome(), ['init', '--quiet', '--bare', '--template=', globalMemoryPath()]);
  return Repository.open(globalMemoryPath());
}
