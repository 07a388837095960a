import { git } from './run.js';

/** Such as `2.39.5`, without what a vendor adds. */
export async function gitVersion(directory: string): Promise<string> {
  const answer = await git(directory, ['version']);
  return /\d+(\.\d+)+/.exec(answer)?.[0] ?? answer.trim();
}
