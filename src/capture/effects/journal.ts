/**
 * What hooks note, so that a flush can tell which command changed a file: the files that had
 * uncommitted changes at the prompt, and when each tool ran. No hook waits for git for this.
 */
import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { ToolAction } from '../../agents/hook-protocol.js';
import { checksum } from '../../base/checksum.js';
import { appendLines } from '../../base/private-files.js';
import type { CheckoutLocation } from '../../git/locate.js';

export const JOURNAL_FOLDER = 'tool-times';
export const TIMES_SUFFIX = '.times';
export const STATUS_SUFFIX = '.status';
/** File times lag by up to a tick of their clock. A hook takes longer than that to start. */
export const FILE_CLOCK_MS = 10;

const CHARACTERS_READ = 1000;
const WORDS_TRIED = 30;

/** A tool starts, or with `at` alone, whatever ran has ended. */
export interface Mark {
  at: number;
  /** From `markOf`. Empty for a tool that edits a file. */
  starts?: string;
  /** The files that the command names and that had changed since the prompt, from `markOf`. */
  touched?: string[];
  /** An end that may have been noted after the next command began, and so ends no command. */
  late?: boolean;
}

/** Without a suffix. The journals of one checkout have one prefix. */
export function journalOf({ commonDir, workTree }: Checkout, slug: string): string {
  return join(commonDir, 'backstory', 'cache', JOURNAL_FOLDER, `${markOf(workTree)}.${slug}`);
}

type Checkout = Pick<CheckoutLocation, 'commonDir' | 'workTree'>;

export function markOf(text: string): string {
  return checksum(text.slice(0, CHARACTERS_READ));
}

export function noteStart(journal: string, { command, writes }: ToolAction, cwd: string): void {
  if (command === undefined) {
    if (writes.length > 0) note(journal, { at: Date.now(), starts: '' });
    return;
  }
  const promptedAt = statusBegunAt(journal);
  const touched = command
    .slice(0, CHARACTERS_READ)
    .split(/[\s'"=;&|<>()]+/, WORDS_TRIED)
    .map((word) => resolve(cwd, word))
    .filter((path) => changedAt(path) > promptedAt);
  note(journal, { at: Date.now(), starts: markOf(command), touched: touched.map(markOf) });
}

/** Not when git wrote the status: it may have passed a file that was then edited before it ended. */
function statusBegunAt(journal: string): number {
  const stats = statSync(journal + STATUS_SUFFIX, { throwIfNoEntry: false });
  // Some file systems keep no time of birth.
  return stats ? (stats.birthtimeMs || stats.mtimeMs) - FILE_CLOCK_MS : 0;
}

export function noteEnd(journal: string, mayBeLate = false): void {
  note(journal, { at: Date.now(), ...(mayBeLate && { late: true }) });
}

function note(journal: string, mark: Mark): void {
  appendLines(journal + TIMES_SUFFIX, [JSON.stringify(mark)]);
}

/** Zero for what is no file, as most words of a command are. */
export function changedAt(path: string): number {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? stats.mtimeMs : 0;
  } catch {
    return 0;
  }
}
