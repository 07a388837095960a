import { wordSet } from '../base/text.js';
import { hasShortOption, operands } from './arguments.js';
import type { Segment, Word } from './segment.js';

const SHELLS = wordSet('sh bash zsh dash ksh');
const SHELL_VALUED = wordSet('-o -O -eo -euo -euxo');

/** The script of `bash -c '…'`, `bash <<EOF` or `eval '…'`. */
export function inlineScript({ program, args, words, heredoc }: Segment): Word | undefined {
  if (program === 'eval') return words.length === 1 && words[0]?.literal ? words[0] : undefined;
  if (!SHELLS.has(program)) return undefined;
  const [first] = operands(words, SHELL_VALUED);
  if (!first) return heredoc;
  return hasShortOption(args.slice(0, words.indexOf(first)), 'c') ? first : undefined;
}

/** The commands of `find … -exec`. */
export function findActions({ program, words }: Segment): Word[][] {
  if (program !== 'find') return [];
  const actions: Word[][] = [];
  let action: Word[] | undefined;
  for (const word of words) {
    if (word.value === '-exec' || word.value === '-execdir') actions.push((action = []));
    else if (word.value === ';' || word.value === '+') action = undefined;
    else action?.push(word.value.includes('{}') ? { ...word, literal: false } : word);
  }
  return actions;
}
