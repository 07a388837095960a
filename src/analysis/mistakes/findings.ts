/** What a lint rule's messages have in common, without the names and numbers of each occasion. */
import { overlap } from '../../base/terms.js';
import { CUT_MARK } from '../../base/text.js';
import { addressesReader } from '../loops/error-causes.js';
import type { Sighting } from './sighting.js';

const GAP = '…';
const MOST_FINDINGS = 2;
const ALIKE = 0.5;
const PLACE = / ?\(line \d+\)|^\d+-\d+ /g;
/** A name from the code, a path or a number. */
const PARTICULAR = /^[`'"]|\d|\/|[a-z][A-Z]|\w[._]\w/;

interface Occasion {
  words: string[];
  session: unknown;
}

/** `isVaried`: the rule is a family of checks, and no one of them came back. */
export function findingsOf(sightings: readonly (Sighting & { session: unknown })[]): {
  findings: string[];
  isVaried: boolean;
} {
  const groups: [Occasion, ...Occasion[]][] = [];
  for (const { message, session } of sightings) {
    // Linters say "never used" and "always true", which are no orders to their reader.
    if (!message || addressesReader(message.replace(/\b(?:never|always)\b/gi, ''))) continue;
    const words = message.replace(PLACE, '').replace(/\.$/, '').split(/\s+/);
    const group = groups.find(([first]) => isAlike(first.words, words));
    if (group) group.push({ words, session });
    else groups.push([{ words, session }]);
  }
  const sessionsOf = (group: Occasion[]) => new Set(group.map(({ session }) => session)).size;
  groups.sort((a, b) => sessionsOf(b) - sessionsOf(a));
  const recurring = groups.filter((group) => sessionsOf(group) > 1);
  const shown = recurring.length > 0 ? recurring : groups;
  return {
    findings: shown.slice(0, MOST_FINDINGS).map(inCommon),
    isVaried: recurring.length === 0 && groups.length > 1,
  };
}

function isAlike(a: readonly string[], b: readonly string[]): boolean {
  const general = (words: readonly string[]) =>
    new Set(words.filter((word) => !PARTICULAR.test(word)));
  return overlap(general(a), general(b)) >= ALIKE;
}

/** The shortest whole message, with a gap for each name that another lacks. */
function inCommon(group: readonly Occasion[]): string {
  const all = group.map(({ words }) => words);
  const whole = all.filter((words) => !words.at(-1)?.endsWith(CUT_MARK));
  const compared = whole.length > 0 ? whole : all;
  const [shortest = []] = compared.toSorted((a, b) => a.length - b.length);
  const isShared = (word: string) => compared.every((words) => words.includes(word));
  return shortest
    .map((word) => (isShared(word) || !PARTICULAR.test(word) ? word : GAP))
    .filter((word, position, words) => word !== GAP || words[position - 1] !== GAP)
    .join(' ');
}
