import { termsOf } from '../../base/terms.js';
import type { Learning } from '../../store/memory/learning.js';
import { termWeigher } from '../recall/vocabulary.js';
import { forbiddenTerms, mentionsIn } from './mentions.js';

const ALIKE = 0.55;
const TELLING = 0.3;

/** The lesson that says the same in much the same words, if there is one. */
export function nearDuplicate(text: string, known: readonly Learning[]): Learning | undefined {
  const weightOf = termWeigher();
  const weigh = (terms: Iterable<string>) =>
    [...terms].reduce((sum, term) => sum + weightOf(term), 0);
  const terms = new Set(termsOf(text));
  const forbidden = forbiddenTerms(text);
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
      // "Never" is all that parts a rule from its opposite, and one flag or number from another rule.
      const theyForbid = forbiddenTerms(learning.text);
      const agrees = shared.every(
        (term) => weightOf(term) < TELLING || forbidden.has(term) === theyForbid.has(term),
      );
      const addsNothing = specifics.every((word) => learning.text.includes(word));
      return agrees && addsNothing && !swapsSubject(terms, theirs, weightOf)
        ? { learning, likeness }
        : [];
    });
  return candidates.sort((a, b) => b.likeness - a.likeness)[0]?.learning;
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
