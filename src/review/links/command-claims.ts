/** Which lines of a file a command accounts for, when it left no patch. */
import { baseName } from '../../base/text.js';
import { checksumOfKey, isTelling, keyOf } from '../../events/line-key.js';
import { committedNext, type Claim } from './claim.js';
import type { Subject } from './subject.js';
import type { Effect, Script, Substitution, Writing } from './writings.js';

export function substitutionClaims(subject: Subject, writing: Substitution): Claim[] {
  const { base, content, arrivals, names } = subject;
  if (!names.includes(writing.path)) return [];
  const isInBase = (text: string) =>
    base && writing.time < base.time && base.removed.includes(text);
  const replacements = writing.replacements.filter((text) => !isInBase(text));
  const positions = [...arrivals.keys()].filter((position) => {
    const key = content.keys[position] ?? '';
    return (
      isTelling(key) && !isOld(subject, key) && replacements.some((text) => key.includes(text))
    );
  });
  return claimsOf(subject, writing, positions);
}

/** The weakest of claims, so that a formatter takes no line from the session that wrote it. */
export function effectClaims(subject: Subject, writing: Effect): Claim[] {
  const { content, arrivals, names } = subject;
  if (!names.includes(writing.path)) return [];
  const fitting = [...arrivals.keys()].filter((position) =>
    writing.checksums.has(checksumOfKey(content.keys[position] ?? '')),
  );
  const telling = fitting.filter((position) => isTelling(content.keys[position] ?? ''));
  const next = committedNext(subject, writing, telling.length > 0 ? telling : fitting);
  return next.map((position) => ({ position, writing, grounds: 'effect' }));
}

export function scriptClaims(subject: Subject, writing: Script): Claim[] {
  const { content, arrivals, names } = subject;
  if (!names.some((name) => writing.text.includes(keyOf(baseName(name))))) return [];
  const positions = new Set<number>();
  for (const seed of arrivals.keys()) {
    const key = content.keys[seed] ?? '';
    if (positions.has(seed) || !isTelling(key) || !writing.text.includes(key)) continue;
    const quoted = quotedAround(subject, seed, writing.text);
    if (isOld(subject, quoted.map((position) => content.keys[position]).join(''))) continue;
    for (const position of quoted) positions.add(position);
  }
  return claimsOf(subject, writing, [...positions]);
}

/** The lines in question around `seed` that the script has in the same order. */
function quotedAround({ content, arrivals }: Subject, seed: number, script: string): number[] {
  const isQuoted = (first: number, last: number) =>
    arrivals.has(first) &&
    arrivals.has(last) &&
    script.includes(content.text.slice(content.startOf(first), content.startOf(last + 1)));
  let [first, last] = [seed, seed];
  while (isQuoted(first, last + 1)) last++;
  while (isQuoted(first - 1, last)) first--;
  return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
}

function isOld({ base }: Subject, text: string): boolean {
  return base?.content.text.includes(text) ?? false;
}

function claimsOf(subject: Subject, writing: Writing, positions: readonly number[]): Claim[] {
  const next = committedNext(subject, writing, positions);
  return next.map((position) => ({ position, writing, grounds: 'command' }));
}
