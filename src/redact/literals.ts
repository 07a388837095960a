import type { Finder, SecretSpan, Kind } from './spans.js';

const IS_BEGINNING = 1;
const IS_WHOLE = 2;
/** Keeps the table sparse, so that a chance hit seldom leads a step further. */
const SLOTS_A_CHARACTER = 8;
const SEED = 0x811c9dc5;

function extend(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x9e3779b1) ^ (hash >>> 15);
}

/**
 * Finds every occurrence of any literal, overlapping ones too, at a cost that does not grow with
 * their number. A table marks the hash of each beginning of a literal, so most places in a text are
 * left after a character or two. Unlike a trie or a regular expression, it is built in one pass.
 */
export function literalFinder(kind: Kind, literals: ReadonlySet<string>): Finder {
  let characters = 0;
  for (const literal of literals) characters += literal.length;
  const shift = Math.clz32(Math.max(1024, characters * SLOTS_A_CHARACTER));
  const marks = new Uint8Array(2 ** (32 - shift));
  const markOf = (hash: number) => marks[hash >>> shift] ?? 0;

  for (const literal of literals) {
    let hash = SEED;
    for (let index = 0; index < literal.length; index++) {
      hash = extend(hash, literal.charCodeAt(index));
      marks[hash >>> shift] = markOf(hash) | (index + 1 < literal.length ? IS_BEGINNING : IS_WHOLE);
    }
  }

  return (text) => {
    const findings: SecretSpan[] = [];
    for (let start = 0; start < text.length; start++) {
      let hash = SEED;
      let mark = IS_BEGINNING;
      for (let end = start + 1; end <= text.length && mark & IS_BEGINNING; end++) {
        hash = extend(hash, text.charCodeAt(end - 1));
        mark = markOf(hash);
        if (mark & IS_WHOLE && literals.has(text.slice(start, end))) {
          findings.push({ start, end, kind });
        }
      }
    }
    return findings;
  };
}
