/** More than any real pattern has. Past it, the rest are not tried. */
export const MOST_ALTERNATIVES = 256;

const DIGIT_RANGE = /^(\d)\.\.(\d)$/;

interface Choice {
  start: number;
  end: number;
  options: string[];
}

/**
 * Each way to read the choices `{a,b}` and `@(a|b)`. The pattern as typed comes first, since real
 * names have braces too, as in `{{project}}/setup.py`.
 */
export function alternativesOf(pattern: string, most = MOST_ALTERNATIVES): string[] {
  if (!pattern.includes('{') && !pattern.includes('@(')) return [pattern];
  const found = [pattern];
  const pending = [pattern];
  for (let next = pending.pop(); next !== undefined && found.length <= most; next = pending.pop()) {
    const choice = firstChoice(next);
    if (choice) {
      const [before, after] = [next.slice(0, choice.start), next.slice(choice.end)];
      pending.push(...choice.options.map((option) => before + option + after).reverse());
    } else {
      found.push(next);
    }
  }
  return [...new Set(found)].filter((each) => each !== '');
}

function firstChoice(pattern: string): Choice | undefined {
  const start = pattern.search(/\{|@\(/);
  if (start < 0) return undefined;
  const [open, separator, close] = pattern[start] === '{' ? '{,}' : '(|)';
  const options: string[] = [];
  let from = start + (open === '{' ? 1 : 2);
  for (let at = from, depth = 0; at < pattern.length; at++) {
    const character = pattern[at];
    if (character === open) depth++;
    if (depth > 0) {
      if (character === close) depth--;
    } else if (character === separator || character === close) {
      options.push(pattern.slice(from, at).replace(DIGIT_RANGE, '[$1-$2]'));
      from = at + 1;
      if (character === close) return { start, end: from, options };
    }
  }
  return undefined;
}
