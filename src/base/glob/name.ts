/** A pattern for one name of a path: `*`, `?` and sets in brackets. */
import { matchesWord } from './wildcard.js';

/** Stands for one character, unless it is `*`. */
type Token = string | ((character: string) => boolean);

const TOKEN = /\[[!^]?(?:\[:[a-z]+:\]|[^[\]])+\]|./gsu;
const MEMBER = /(.)-(.)|./gsu;
const NAMED_SETS = new Map([
  ['[:digit:]', '0-9'],
  ['[:lower:]', 'a-z'],
  ['[:upper:]', 'A-Z'],
  ['[:alpha:]', 'a-zA-Z'],
  ['[:alnum:]', 'a-zA-Z0-9'],
  ['[:xdigit:]', 'a-fA-F0-9'],
]);
const BRACKETED_WORD = /^\[\[?(\.\.\.)?([A-Za-z_][\w=-]+)\]\]?(?=$|\.)/;

/** A name always fits itself, whatever characters it has. */
export function matchesName(pattern: string, name: string): boolean {
  return matchesWord(pattern, name) || (hasMoreThanStars(pattern) && fits(tokensOf(pattern), name));
}

/** The runs of text that every name that fits has. */
export function plainPiecesOf(pattern: string): string[] {
  if (!hasMoreThanStars(pattern)) return pattern.split('*');
  const text = tokensOf(pattern).map((token) => (typeof token === 'string' ? token : '*'));
  return text.join('').split('*');
}

/** Whether only that very name fits. */
export function isPlainName(pattern: string): boolean {
  return plainPiecesOf(pattern).length === 1;
}

function hasMoreThanStars(pattern: string): boolean {
  return pattern.includes('?') || pattern.includes('[');
}

function tokensOf(pattern: string): Token[] {
  const parameter = routeParameterIn(pattern);
  const rest = (pattern.slice(parameter.length).match(TOKEN) ?? []).map((token): Token => {
    if (token === '?') return () => true;
    return token.length > 1 && token.startsWith('[') ? setOf(token.slice(1, -1)) : token;
  });
  return [...Array.from(parameter), ...rest];
}

/**
 * Web frameworks name files `[id]` and `[...slug].tsx`, and `app/[slug]` must not cover `app/s`.
 * People write a set as ranges, or with its characters in order.
 */
function routeParameterIn(pattern: string): string {
  const [whole = '', dots, word = ''] = BRACKETED_WORD.exec(pattern) ?? [];
  const isInOrder = [...new Set(word)].sort().join('') === word;
  const isSet = !dots && (isInOrder || /^(?:\w-\w|_)+$/.test(word));
  return isSet ? '' : whole;
}

function setOf(inside: string): Token {
  const isNegated = /^[!^]./su.test(inside);
  const members = inside
    .slice(Number(isNegated))
    .replace(/\[:[a-z]+:\]/g, (name) => NAMED_SETS.get(name) ?? '');
  const ranges = [...members.matchAll(MEMBER)].map(([one, low = one, high = one]) => ({
    low,
    high,
  }));
  return (character) =>
    ranges.some(({ low, high }) => low <= character && character <= high) !== isNegated;
}

/** After a mismatch only the last `*` takes more, so no pattern can make this slow. */
function fits(tokens: readonly Token[], name: string): boolean {
  const characters = Array.from(name);
  let [position, at] = [0, 0];
  let star: { position: number; at: number } | undefined;
  while (at < characters.length) {
    const [token, character = ''] = [tokens[position], characters[at]];
    if (token === '*') {
      star = { position: ++position, at };
    } else if (typeof token === 'function' ? token(character) : token === character) {
      position++;
      at++;
    } else if (star) {
      position = star.position;
      at = ++star.at;
    } else {
      return false;
    }
  }
  return tokens.slice(position).every((token) => token === '*');
}
