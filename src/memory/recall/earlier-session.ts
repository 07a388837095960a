/** Finds the session that looked into the problem which a prompt reports. */
import type { SessionKey } from '../../events/session-key.js';
import { plain } from './injection.js';
import { reportTerms, unusualnessIn, type Investigation, type Subjects } from './subjects.js';
import { termWeigher } from './vocabulary.js';

/** A prompt is compared as a whole and by these parts, since a report often has a paste below it. */
const PART_END = /\n|[.?!] |[。？！]/;
const PROMPT_CHARACTERS = 1000;
const CLOSE = 0.7;
/** Two problems that share fewer words, or only slighter ones, are seldom the same. */
const FEWEST_TERMS = 3;
const LEAST_WEIGHT = 0.75;
/** Below this a word is one that any request has. */
const TELLING = 0.2;

/** Undefined unless one matches closely. */
export function earlierSession(
  subjects: Subjects,
  prompt: string,
  current: SessionKey | undefined,
): { id: string; line: string } | undefined {
  const head = prompt.slice(0, PROMPT_CHARACTERS);
  const terms = new Set(reportTerms(head));
  const candidates = subjects.investigations
    .filter(({ agent, id }) => agent !== current?.agent || id !== current.id)
    .flatMap((session) => session.reports.map((report) => ({ session, ...report })))
    .filter((report) => report.terms.filter((term) => terms.has(term)).length >= FEWEST_TERMS);
  if (candidates.length === 0) return undefined;

  const parts = [terms, ...head.split(PART_END).map((part) => new Set(reportTerms(part)))];
  const closeness = closenessIn(subjects);
  const [best] = candidates
    .map((each) => ({ ...each, score: Math.max(...parts.map((p) => closeness(p, each.terms))) }))
    .sort((a, b) => b.score - a.score);
  if (!best || best.score < CLOSE) return undefined;
  return { id: best.session.id, line: lineFor(best.session, best.text) };
}

/** From 0 to 1: the share of their weight that two texts have in common. */
function closenessIn(subjects: Subjects) {
  const [weightOf, unusualness] = [termWeigher(), unusualnessIn(subjects)];
  const weigh = (term: string) => Math.min(weightOf(term), unusualness(term));
  const sum = (terms: readonly string[]) => terms.reduce((all, term) => all + weigh(term), 0);
  return (asked: ReadonlySet<string>, reported: readonly string[]): number => {
    const shared = reported.filter((term) => asked.has(term));
    const telling = shared.filter((term) => weigh(term) >= TELLING);
    if (telling.length < FEWEST_TERMS || sum(shared) < LEAST_WEIGHT) return 0;
    return sum(shared) / Math.sqrt(sum([...asked]) * sum(reported));
  };
}

function lineFor({ id, author, day }: Investigation, text: string): string {
  const quote = JSON.stringify(text);
  return plain(
    `Backstory: a session by ${author} on ${day} looked into ${quote}. If this is the same problem, read it first: backstory view ${id}`,
  );
}
