/**
 * The first release reads only the last name of a program, so to it `scripts/prod/*` is every
 * command. Such a pattern is therefore stored in `scriptPatterns`, which that release passes over,
 * and `guard` holds a stand-in that it reads rightly: `sh scripts/prod/*`. The stand-in says where
 * the pattern belongs, so both outlast that release's edits, and go when it takes the stand-in away.
 */
import { isTextPattern, lastPart } from '../../shell/patterns/command-words.js';
import { MAX_LABEL_LENGTH, type Fields, type Guard } from './fields.js';

/** The fields to write for `set`, on an item that has the fields `current`. */
export function withStoredGuard(set: Fields, current: () => Fields | undefined): Fields {
  if (!set.guard) return set;
  const scriptPatterns = set.guard.commands.filter(isMisread);
  if (scriptPatterns.length === 0 && !current()?.scriptPatterns?.length) return set;
  const commands = set.guard.commands.map((each) => (isMisread(each) ? standInFor(each) : each));
  return { ...set, guard: { ...set.guard, commands }, scriptPatterns };
}

/** The guard as it was typed. */
export function guardIn({ guard, scriptPatterns = [] }: Fields): Guard | null {
  if (!guard) return null;
  const typed = (stored: string) => scriptPatterns.find((each) => standInFor(each) === stored);
  return { ...guard, commands: guard.commands.map((stored) => typed(stored) ?? stored) };
}

/** It splits words as that release does. */
function isMisread(pattern: string): boolean {
  const program = pattern.split(/\s+/).find((word) => !word.startsWith('-')) ?? '';
  return !isTextPattern(pattern) && program.includes('/') && lastPart(program).includes('*');
}

function standInFor(pattern: string): string {
  return `sh ${pattern}`.slice(0, MAX_LABEL_LENGTH);
}
