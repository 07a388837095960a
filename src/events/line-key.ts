import { checksum } from '../base/checksum.js';

const NOTEBOOK = /\.ipynb$/i;
const JSON_STRING = /"(?:[^"\\]|\\.)*"/g;
const LINE_OF_CELL = /^\s*(?:"source":\s*\[?\s*)?"(?:[^"\\]|\\.)*"\s*(?:[,\]].*)?$/;
const ESCAPE = /\\(?:u([\da-f]{4})|(.))/gi;
const CHARACTERS_SUMMED = 400;

/** A line without all that a formatter may change: white space, quotes, brackets and separators. */
export function keyOf(line: string): string {
  return line.replace(/[\s'"`;,()\\]+/g, '');
}

/** Stands for a line whose text is not stored. */
export function checksumOfKey(key: string): string {
  return checksum(`${key.slice(0, CHARACTERS_SUMMED)}${key.length}`);
}

/** Line for line. A notebook stores a cell as one JSON string or as a list of them. */
export function asTyped(path: string, lines: readonly string[]): readonly string[] {
  return isNotebook(path) ? lines.map(cellTextOf) : lines;
}

export function isNotebook(path: string): boolean {
  return NOTEBOOK.test(path);
}

function cellTextOf(line: string): string {
  if (!LINE_OF_CELL.test(line)) return line;
  const strings = line.replace(/^\s*"source":/, '').match(JSON_STRING) ?? [];
  return strings.join('').replace(ESCAPE, (_, code: string | undefined, letter: string) => {
    if (code) return String.fromCharCode(parseInt(code, 16));
    return 'nrt'.includes(letter) ? ' ' : letter;
  });
}

/** A line with fewer letters and digits, such as a brace or `return x;`, could be anyone's. */
const SHORTEST_TELLING = 10;

/** Only a telling line can link by itself. The others follow their neighbours. */
export function isTelling(key: string): boolean {
  if (key.length < SHORTEST_TELLING) return false;
  return key.replace(/[^\w\u0080-\uffff]+/g, '').length >= SHORTEST_TELLING;
}
