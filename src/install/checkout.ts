import { existsSync } from 'node:fs';
import { basename, dirname, relative, resolve } from 'node:path';
import type { Checkout } from '../agents/hook-setup.js';
import { isWithin, normalizePath } from '../base/portable-paths.js';
import { locateCheckout } from '../git/locate.js';
import { Repository } from '../git/repository.js';

export function checkoutOf(repository: Repository): Checkout {
  const workTree = repository.requireWorkTree();
  const { commonDir } = repository;
  return { workTree, mainWorkTree: basename(commonDir) === '.git' ? dirname(commonDir) : workTree };
}

/** An agent also works in a folder that is no repository. */
export async function checkoutAround(directory: string): Promise<Checkout> {
  const folder = resolve(directory);
  if (existsSync(folder) && !locateCheckout(folder))
    return { workTree: folder, mainWorkTree: folder };
  return checkoutOf(await Repository.open(directory));
}

/** What messages call a file: its path from the checkout's root, if it lies in there. */
export function shownPath({ workTree }: Checkout, path: string): string {
  return isWithin(normalizePath(workTree), normalizePath(path)) ? relative(workTree, path) : path;
}
