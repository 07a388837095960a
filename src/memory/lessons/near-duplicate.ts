import { distinct } from '../../base/groups.js';
import { termsOf } from '../../base/terms.js';
import type { Learning } from '../../store/memory/learning.js';
import { termWeigher } from '../recall/vocabulary.js';
import { forbiddenTerms, mentionsIn } from './mentions.js';

const ALIKE = 0.55;
const TELLING = 0.3;
const ORDERING = /\b(?:before|after|over|than|then|into)\b/i;

/** The lesson that says the same in much the same words, if there is one. */
export function nearDuplicate(text: string, known: readonly Learning[]): Learning | undefined {
  const weightOf = termWeigher();
  const weigh = (terms: Iterable<string>) =>
    [...terms].reduce((sum, term) => sum + weightOf(term), 0);
  const terms = new Set(termsOf(text));
  const { flags, paths, identifiers, words } = mentionsIn(text);
  const specifics = [
    ...flags,
    ...paths,
    ...identifiers,
    ...words.filter((word) => /\d/.test(word)),
  ];

  const candidates = known
    .filter(({ isRaw, status }) => !isRaw && status !== 'superseded')
    .flatMap((learning) => {
      const theirs = new Set(termsOf(learning.text));
      const shared = [...terms].filter((term) => theirs.has(term));
      const likeness = weigh(shared) / weigh(new Set([...terms, ...theirs]));
      if (shared.length < 2 || likeness < ALIKE) return [];
      const agrees = !mayOppose(text, learning.text, weightOf);
      // One flag or number can be all that parts two rules.
      const addsNothing = specifics.every((word) => learning.text.includes(word));
      return agrees && addsNothing && !swapsSubject(terms, theirs, weightOf)
        ? { learning, likeness }
        : [];
    });
  return candidates.sort((a, b) => b.likeness - a.likeness)[0]?.learning;
}

/** "Never", or the order of two steps, is all that parts a rule from its opposite. */
export function mayOppose(a: string, b: string, weightOf: (term: string) => number): boolean {
  const [ours = [], theirs = []] = [a, b].map((text) =>
    distinct(termsOf(text)).filter((term) => weightOf(term) >= TELLING),
  );
  const shared = ours.filter((term) => theirs.includes(term));
  const [weForbid, theyForbid] = [forbiddenTerms(a), forbiddenTerms(b)];
  if (shared.some((term) => weForbid.has(term) !== theyForbid.has(term))) return true;
  const [ourOrder, theirOrder] = [a, b].map((text) => ORDERING.exec(text)?.[0].toLowerCase());
  if (!ourOrder && !theirOrder) return false;
  const inTheirOrder = theirs.filter((term) => shared.includes(term));
  return ourOrder !== theirOrder || shared.join() !== inTheirOrder.join();
}

/** As two sentences of one form do, of which one is about invoices and the other about refunds. */
function swapsSubject(
  ours: ReadonlySet<string>,
  theirs: ReadonlySet<string>,
  weightOf: (term: string) => number,
): boolean {
  const only = (a: ReadonlySet<string>, b: ReadonlySet<string>) =>
    [...a].filter((term) => !b.has(term));
  const [added, lost] = [only(ours, theirs), only(theirs, ours)];
  return (
    added.length === 1 &&
    lost.length === 1 &&
    [...added, ...lost].every((term) => weightOf(term) > TELLING)
  );
}
