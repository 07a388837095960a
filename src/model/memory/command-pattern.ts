import type { Segment } from '../shell/segment.js';
import { matchesWord } from '../wildcard.js';

const SHORT_FLAGS = /^-[A-Za-z]+$/;

/**
 * Whether a guard's pattern fits a command line. Its words name the program and its first operands,
 * its flags may come anywhere, and `*` stands for part of a word or for several words. A pattern
 * that starts with a flag fits any program. One that starts with `*` is matched on the whole text.
 */
export function matchesCommand(pattern: string, command: string, segments: readonly Segment[]) {
  if (pattern.startsWith('*')) return matchesWord(`${squeezed(pattern)}*`, squeezed(command));
  const words = pattern.trim().split(/\s+/);
  const [program, ...operands] = words.filter((word) => !isFlag(word));
  const flags = words.filter(isFlag);
  return segments.flatMap(invocationsOf).some(([name = '', ...args]) => {
    if (!flags.every((flag) => hasFlag(args, flag))) return false;
    if (program === undefined) return true;
    return matchesWord(lastPart(program), lastPart(name)) && startsWithOperands(args, operands);
  });
}

/** What runs, and each wrapper around it, such as `sudo` or `npx`. */
function invocationsOf({ program, args, written, wrappers }: Segment): string[][] {
  const starts = wrappers.map((wrapper) => written.findIndex((word) => lastPart(word) === wrapper));
  const wrapped = starts.filter((start) => start > 0).map((start) => written.slice(start));
  return [[program, ...args], written, ...wrapped];
}

function hasFlag(args: readonly string[], flag: string): boolean {
  if (args.some((arg) => matchesWord(flag, arg) || arg.startsWith(`${flag}=`))) return true;
  // -rf is also -fr and -r -f.
  const letters = args.filter((arg) => SHORT_FLAGS.test(arg)).join('');
  return SHORT_FLAGS.test(flag) && Array.from(flag).every((letter) => letters.includes(letter));
}

/** A word after a flag may be that flag's value, and so may be passed over. */
function startsWithOperands(args: readonly string[], operands: readonly string[]): boolean {
  let matched = new Set([0]);
  for (const [position, arg] of args.entries()) {
    if (matched.has(operands.length)) return true;
    if (isFlag(arg)) continue;
    const next = new Set(isFlag(args[position - 1] ?? '') ? matched : []);
    for (const count of matched) {
      const operand = operands[count] ?? '';
      if (matchesWord(operand, arg)) next.add(count + 1);
      if (operand === '*') next.add(count);
    }
    matched = next;
  }
  return [...matched].some((count) => operands.slice(count).every((operand) => operand === '*'));
}

function isFlag(word: string): boolean {
  return word.startsWith('-');
}

function lastPart(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

function squeezed(text: string): string {
  return text.toLowerCase().replace(/\s+/g, ' ').trim();
}
