import type { Checkout } from '../agents/hook-setup.js';
import type { UserFileChange } from '../base/user-files.js';
import { shownPath } from './checkout.js';

/** What happened to a file, or in a dry run what would. */
export interface FileReport {
  path: string;
  action: 'created' | 'updated' | 'removed' | 'unchanged';
}

export function reportOf(change: UserFileChange, checkout: Checkout): FileReport {
  return { path: shownPath(checkout, change.path), action: actionOf(change) };
}

export function actionOf({ before, after }: UserFileChange): FileReport['action'] {
  if (before === after) return 'unchanged';
  if (before === undefined) return 'created';
  return after === undefined ? 'removed' : 'updated';
}
