/** The one path matcher, and the quick tests that must agree with it. */
import { alternativesOf } from './choices.js';
import { isPlainName, matchesName, plainPiecesOf } from './name.js';

/**
 * Whether a pattern fits a path from the repository's root: the path itself, a folder above it, or
 * a glob. As in .gitignore, one with no slash fits at any depth. Patterns come from teammates and
 * run in every hook, so they are never made into regular expressions.
 */
export function matchesPath(pattern: string, path: string): boolean {
  const names = path.split('/');
  return alternativesOf(pattern).some((each) => fitsStart(segmentsOf(each), names));
}

/** `matchesPath`, for many paths. */
export function pathMatcher(pattern: string): (path: string) => boolean {
  const readings = alternativesOf(pattern).map((each) => ({
    pieces: piecesOf(each),
    segments: segmentsOf(each),
  }));
  return (path) =>
    readings.some(
      ({ pieces, segments }) =>
        pieces.every((piece) => path.includes(piece)) && fitsStart(segments, path.split('/')),
    );
}

/** A path that fits has every piece of text of one of these lists. */
export function piecesInMatches(pattern: string): string[][] {
  return alternativesOf(pattern).map(piecesOf);
}

/** A name that every path that fits has. Empty when there is none. */
export function lastPlainName(pattern: string): string {
  const [typed = [], ...others] = alternativesOf(pattern).map(namesOf);
  const isInAll = (name: string) => others.every((names) => names.includes(name));
  return typed.findLast((name) => isPlainName(name) && isInAll(name)) ?? '';
}

/** Whether it may stand for other names than those typed. */
export function isGlob(pattern: string): boolean {
  return /\{|@\(/.test(pattern) || !namesOf(pattern).every(isPlainName);
}

function segmentsOf(pattern: string): string[] {
  return pattern.includes('/') ? namesOf(pattern) : ['**', pattern];
}

function namesOf(pattern: string): string[] {
  return pattern.split('/').filter((name) => name !== '');
}

function piecesOf(pattern: string): string[] {
  return pattern
    .split('/')
    .flatMap(plainPiecesOf)
    .filter((piece) => piece !== '');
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
            .filter((at) => at < names.length && matchesName(segment, names[at] ?? ''))
            .map((at) => at + 1);
  }
  return consumed.length > 0;
}
