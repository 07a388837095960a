import type { Word } from './segment.js';

const NONE: ReadonlySet<string> = new Set();

/** The index of the first word that is neither an option nor the value of one in `valued`. */
export function skipOptions(words: readonly Word[], from: number, valued = NONE): number {
  let index = from;
  for (let word = words[index]; word?.value.startsWith('-'); word = words[index]) {
    if (word.value === '--') return index + 1;
    index += valued.has(word.value) ? 2 : 1;
  }
  return index;
}

/** The words that are neither options nor the values of those in `valued`. */
export function operands(words: readonly Word[], valued = NONE): Word[] {
  const found: Word[] = [];
  let isValue = false;
  let optionsEnded = false;
  for (const word of words) {
    if (isValue) isValue = false;
    else if (optionsEnded || !word.value.startsWith('-')) found.push(word);
    else if (word.value === '--') optionsEnded = true;
    else isValue = valued.has(word.value);
  }
  return found;
}

/** Whether one of the `letters` is given, alone or in a cluster such as `-rn`. */
export function hasShortOption(args: readonly string[], letters: string): boolean {
  return args.some((arg) => {
    const cluster = arg.startsWith('-') ? /^-([A-Za-z\d]+)/.exec(arg)?.[1] : undefined;
    return cluster !== undefined && letters.split('').some((letter) => cluster.includes(letter));
  });
}
