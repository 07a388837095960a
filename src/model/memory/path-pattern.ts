import { matchesWord } from '../wildcard.js';

/**
 * Whether a learning's pattern fits a path from the repository's root: the path itself, a folder
 * above it, or a glob. As in .gitignore, one with no slash fits at any depth. Patterns come from
 * teammates and run in every hook, so they are matched without regular expressions.
 */
export function matchesPath(pattern: string, path: string): boolean {
  const names = path.split('/');
  return alternativesOf(pattern).some((each) => {
    const segments = each.split('/').filter((segment) => segment !== '');
    return fitsStart(each.includes('/') ? segments : ['**', ...segments], names);
  });
}

/** Expands `{a,b}`, up to a number that no real pattern reaches. */
function alternativesOf(pattern: string): string[] {
  const MOST = 64;
  const open = pattern.indexOf('{');
  const close = pattern.indexOf('}', open);
  if (open < 0 || close < 0) return [pattern];
  const endings = alternativesOf(pattern.slice(close + 1));
  const middles = pattern.slice(open + 1, close).split(',');
  return middles
    .flatMap((middle) => endings.map((end) => pattern.slice(0, open) + middle + end))
    .slice(0, MOST);
}

function fitsStart(segments: readonly string[], names: readonly string[]): boolean {
  let consumed = [0];
  for (const segment of segments) {
    const [least] = consumed;
    if (least === undefined) return false;
    consumed =
      segment === '**'
        ? Array.from({ length: names.length + 1 - least }, (_, offset) => least + offset)
        : consumed
            .filter((at) => at < names.length && matchesWord(segment, names[at] ?? ''))
            .map((at) => at + 1);
  }
  return consumed.length > 0;
}
