/** Which changes can change what the tests say, and so call for another run. */
import type { EventOf } from '../../events/schema.js';
import { categoryOf } from '../summary/categories.js';
import type { FileCategory } from '../summary/schema.js';

const HASH_COMMENTS = /\.(?:pyi?|rb|rake|(?:ba|z)?sh|exs?|pl|pm|r|jl|ps1|nim|cr)$/i;
const DASH_COMMENTS = /\.(?:sql|lua|hs|elm)$/i;
/** `#!`, `//go:build` and `/// <reference` are instructions in the dress of a comment. */
const COMMENT_LINE = {
  hash: /^#(?!!)/,
  dash: /^--/,
  slash: /^(?:\/\/(?!go:|\/ <ref)|(?:\/\*|\*[ /]|\*$)(?!(?:.*\*)?\/\s*\S)|#(?: |$))/,
};

export function isCode(category: FileCategory): boolean {
  return category === 'source' || category === 'test' || category === 'migration';
}

/** The lines that are neither blank nor wholly a comment. */
export function codeLines(path: string, lines: readonly string[]): string[] {
  const comment = commentLineOf(path);
  return lines
    .map((line) => line.trimEnd())
    .filter((line) => line !== '' && !comment.test(line.trimStart()));
}

export function differInCode(path: string, before: readonly string[], after: readonly string[]) {
  return codeLines(path, before).join('\n') !== codeLines(path, after).join('\n');
}

/** An edit whose patch is missing or cut short may have changed anything. */
export function changesCode({ path, op, patch, withheld }: EventOf<'edit'>): boolean {
  if (withheld === 'ignored' || !isCode(categoryOf(path))) return false;
  if (!patch || withheld || op !== 'edit') return true;
  // With the lines around the change, so that moving a line counts.
  const lines = patch.split('\n');
  const side = (sign: string) =>
    lines.filter((line) => line[0] === sign || line[0] === ' ').map((line) => line.slice(1));
  return differInCode(path, side('-'), side('+'));
}

function commentLineOf(path: string): RegExp {
  if (HASH_COMMENTS.test(path)) return COMMENT_LINE.hash;
  return DASH_COMMENTS.test(path) ? COMMENT_LINE.dash : COMMENT_LINE.slash;
}
