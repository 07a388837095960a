/** A project may choose a Node, as with `.nvmrc`, on which the rest of the program cannot run. */
import { join } from 'node:path';
import { launcherFolder } from './launchers.js';

const OLDEST_NODE = 20;
/** Keeps a launcher that leads to another old Node from being tried for ever. */
const HANDED_OVER = 'BACKSTORY_LEFT_OLD_NODE';

export function nodeIsTooOld(): boolean {
  return parseInt(process.versions.node) < OLDEST_NODE;
}

export function oldNodeProblem(): string {
  return `Backstory needs Node ${OLDEST_NODE} or newer, and was started with ${process.version}. Run backstory doctor once with a newer Node, which it then uses everywhere.`;
}

/** Runs the same command on the Node that `init` noted. Returns its status, if there is one. */
export async function runOnNotedNode(): Promise<number | undefined> {
  if (process.env[HANDED_OVER] === String(process.ppid)) return undefined;
  const { spawnSync } = await import('node:child_process');
  const { status, error } = spawnSync(join(launcherFolder(), 'node'), process.argv.slice(1), {
    stdio: 'inherit',
    env: { ...process.env, [HANDED_OVER]: String(process.pid) },
  });
  return error ? undefined : (status ?? 1);
}
