import { oneLine } from './text.js';

const CODE_BLOCK = /```[^]*?(?:```|$)/g;

/** Prose alone: no code blocks, tables, headings or marks of lists. */
export function sentencesOf(text: string): string[] {
  return text
    .replace(CODE_BLOCK, '')
    .split('\n')
    .filter((line) => !/^\s*[|#>]/.test(line))
    .map((line) => oneLine(line.replaceAll('**', '')).replace(/^(?:[-*]|\d+\.) /, ''))
    .flatMap((line) => line.split(/(?<=[.?!]) (?=\p{Lu})|(?<=[。？！])/u))
    .filter((sentence) => sentence !== '');
}
