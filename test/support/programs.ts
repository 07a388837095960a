import { spawnSync } from 'node:child_process';
import { skipUnlessRequired } from './skip.js';

/** The path of a program that a test needs. Without it the test is skipped, but never in .ci/run. */
export function needs(program, context) {
  const path = spawnSync('sh', ['-c', `command -v ${program}`], { encoding: 'utf8' }).stdout.trim();
  return path || skipUnlessRequired(context, `${program} is not installed`);
}
