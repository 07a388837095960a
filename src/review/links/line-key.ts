export { keyOf } from '../../events/line-key.js';

/** A line with fewer letters and digits, such as a brace or `return x;`, could be anyone's. */
const SHORTEST_TELLING = 10;

/** Only a telling line can link by itself. The others follow their neighbours. */
export function isTelling(key: string): boolean {
  if (key.length < SHORTEST_TELLING) return false;
  return key.replace(/[^\w\u0080-\uffff]+/g, '').length >= SHORTEST_TELLING;
}
