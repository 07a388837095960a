/** What only some hooks need is in bundles of its own, which the others never parse. */
import { join } from 'node:path';
import type * as Corrections from '../analysis/corrections/likely.js';
import type * as ForPrompt from '../memory/recall/for-prompt.js';
import type * as ShellActions from '../memory/recall/shell-action.js';
import type * as SlowWork from './slow-work.js';

export async function slowWork(): Promise<typeof SlowWork> {
  return (await bundleBeside('slow-work.cjs', 'hook')) as typeof SlowWork;
}

export async function forPrompt(): Promise<typeof ForPrompt> {
  return (await bundleBeside('for-prompt.cjs', 'prompt')) as typeof ForPrompt;
}

export async function corrections(): Promise<typeof Corrections> {
  return (await bundleBeside('corrections.cjs', 'corrections')) as typeof Corrections;
}

export async function shellActions(): Promise<typeof ShellActions> {
  return (await bundleBeside('shell-action.cjs', 'guard')) as typeof ShellActions;
}

async function bundleBeside(name: string, purpose: string): Promise<unknown> {
  const { loadBundle } = await import('../config/load-bundle.js');
  return loadBundle(join(__dirname, name), purpose);
}
