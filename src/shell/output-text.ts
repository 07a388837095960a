const MAX_LINE = 2000;
const MAX_SCANNED = 400_000;

// eslint-disable-next-line no-control-regex -- terminal escapes are what it finds
const ESCAPES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][A-Z\d]|[=>78M])/g;

/** What a terminal would be left showing: no escapes, and each line as it was last written. */
export function plainText(output: string): string {
  const text = withoutMiddle(output).replace(ESCAPES, '');
  if (!text.includes('\r')) return text;
  return text
    .split('\n')
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n');
}

/** Drops whole lines only, since half a secret would get past redaction. */
function withoutMiddle(output: string): string {
  if (output.length <= MAX_SCANNED) return output;
  const headEnd = output.lastIndexOf('\n', MAX_SCANNED / 2);
  const tailStart = output.indexOf('\n', output.length - MAX_SCANNED / 2);
  const head = headEnd < 0 ? boundedLine(output) : output.slice(0, headEnd);
  return `${head}\n…${tailStart < 0 ? '' : output.slice(tailStart)}`;
}

/** Cuts an overlong line at whitespace, so that no word is left in part. */
export function boundedLine(line: string): string {
  if (line.length <= MAX_LINE) return line;
  const space = Math.max(line.lastIndexOf(' ', MAX_LINE - 2), line.lastIndexOf('\t', MAX_LINE - 2));
  return `${line.slice(0, space + 1)}…`;
}

/** One pattern that finds a line starting in any of these ways. */
export function lineStarting(...starts: RegExp[]): RegExp {
  // Task runners put `[task] `, `pkg:task: `, `@scope/pkg: ` or `service | ` before each line.
  const label =
    /(?:\[[\w:@/.-]{1,60}\] |[\w@/.-]{1,60}[: #][\w:-]{1,40}: |@[\w/.-]{1,60}: |[\w.:-]{1,60} {1,20}\| |#\d{1,3} \d{1,5}\.\d{1,3} )?/;
  const any = starts.map((start) => start.source).join('|');
  return new RegExp(`^${label.source}[ \\t]{0,40}(?:${any})`, 'm');
}

/** Tests one line for any `lineStarting` pattern, without trying each of its other positions. */
export function lineTest(...patterns: RegExp[]): (line: string) => boolean {
  const anchored = patterns.map(({ source }) => new RegExp(source, 'my'));
  return (line) =>
    anchored.some((pattern) => {
      pattern.lastIndex = 0;
      return pattern.test(line);
    });
}

/** The whole line around a position. */
export function lineAt(text: string, index: number): string {
  const end = text.indexOf('\n', index);
  return text.slice(text.lastIndexOf('\n', index) + 1, end < 0 ? undefined : end);
}
