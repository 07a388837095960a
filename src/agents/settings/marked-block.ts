import { UnusableSettings } from '../../base/errors.js';

const markdownComment = (words: string) => `<!-- ${words} -->`;

/**
 * The text with our block set to these lines, or without it. All else keeps its bytes, so adding a
 * block and removing it gives back the text as it was.
 */
export function withBlock(
  text: string,
  name: string,
  lines: readonly string[] | undefined,
  file: string,
  comment = markdownComment,
): string {
  const [open, close] = [comment(`backstory:${name}:start`), comment(`backstory:${name}:end`)];
  const [starts, ends] = [placesOf(open, text), placesOf(close, text)];
  const [[start], [end]] = [starts, ends];
  const lineEnd = text.slice(start, end).includes('\r\n') ? '\r\n' : '\n';
  const block = lines && [open, ...lines, close].join('\n').replaceAll('\n', lineEnd);

  if (start === undefined && end === undefined) {
    if (!block) return text;
    if (text === '') return block + lineEnd;
    return text.endsWith('\n')
      ? text + lineEnd + block + lineEnd
      : text + lineEnd + lineEnd + block;
  }
  if (start === undefined || end === undefined || end < start || starts.length + ends.length > 2) {
    const line = text.slice(0, starts.at(-1) ?? end).split('\n').length;
    throw new UnusableSettings(
      `${file}, line ${line}: the markers of Backstory's ${name} block do not pair up.`,
      `Leave one "${open}" and one "${close}", or neither. Nothing was changed.`,
    );
  }
  const [before, after] = [text.slice(0, start), text.slice(end + close.length)];
  if (block) return before + block + after;
  if (before === '') return after.replace(/^(\r?\n){1,2}/, '');
  const withoutLineEnd = (part: string) =>
    part.endsWith(lineEnd) ? part.slice(0, -lineEnd.length) : part;
  const rest = withoutLineEnd(before);
  return rest.endsWith('\n') && after.startsWith(lineEnd)
    ? rest + after.slice(lineEnd.length)
    : withoutLineEnd(rest) + after;
}

/** Only a marker on a line of its own counts, so that prose may mention one. */
function placesOf(marker: string, text: string): number[] {
  const alone = new RegExp(`${marker}(?<=^[ \\t\\uFEFF]*${marker})(?=[ \\t]*\\r?$)`, 'gm');
  return [...text.matchAll(alone)].map(({ index }) => index);
}
