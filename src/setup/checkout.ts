import { basename, dirname, relative } from 'node:path';
import type { Checkout } from '../agents/hook-setup.js';
import { isWithin, normalizePath } from '../capture/checkouts.js';
import type { Repository } from '../git/repository.js';

export function checkoutOf(repository: Repository): Checkout {
  const workTree = repository.requireWorkTree();
  const { commonDir } = repository;
  return { workTree, mainWorkTree: basename(commonDir) === '.git' ? dirname(commonDir) : workTree };
}

/** What messages call a file: its path from the checkout's root, if it lies in there. */
export function shownPath({ workTree }: Checkout, path: string): string {
  return isWithin(normalizePath(workTree), normalizePath(path)) ? relative(workTree, path) : path;
}
