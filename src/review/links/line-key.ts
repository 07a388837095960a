/** A line with fewer letters and digits, such as a brace or `return x;`, could be anyone's. */
const SHORTEST_TELLING = 10;

/** A line without all that a formatter may change: white space, quotes, brackets and separators. */
export function keyOf(line: string): string {
  return line.replace(/[\s'"`;,()\\]+/g, '');
}

/** Only a telling line can link by itself. The others follow their neighbours. */
export function isTelling(key: string): boolean {
  if (key.length < SHORTEST_TELLING) return false;
  return key.replace(/[^\w\u0080-\uffff]+/g, '').length >= SHORTEST_TELLING;
}
