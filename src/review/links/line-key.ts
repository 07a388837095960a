/** Fewer characters than this, such as a brace or `return x;`, could be anyone's. */
const SHORTEST_TELLING_LINE = 12;
const SHORTEST_TELLING_KEY = 8;

/** A line without all that a formatter may change: white space, quotes, brackets and separators. */
export function keyOf(line: string): string {
  return line.replace(/[\s'"`;,()\\]+/g, '');
}

/** Only a telling line can link by itself. The others follow their neighbours. */
export function isTelling(text: string): boolean {
  const words = text.replace(/[^\w\u0080-\uffff]+/g, '');
  return (
    words.length >= SHORTEST_TELLING_KEY && text.replace(/\s+/g, '').length >= SHORTEST_TELLING_LINE
  );
}
