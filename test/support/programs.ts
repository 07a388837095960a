import { spawnSync } from 'node:child_process';

/** The path of a program that a test needs. Without it the test is skipped, but never in .ci/run. */
export function needs(program, { skip }) {
  const path = spawnSync('sh', ['-c', `command -v ${program}`], { encoding: 'utf8' }).stdout.trim();
  if (path) return path;
  if (process.env.BACKSTORY_TEST_SKIP_NOTHING) throw new Error(`${program} is not installed`);
  return skip(`${program} is not installed`);
}
