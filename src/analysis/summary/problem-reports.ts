import { distinct } from '../../base/groups.js';
import { requestsOf, type Request } from './requests.js';
import type { SessionType, Summary } from './schema.js';
import { typesMentioned } from './type-cues.js';

const TROUBLE: readonly SessionType[] = ['bugfix', 'debug', 'perf'];
/** "Fix the review's comments" and "resolve the conflicts" are chores, with nothing to find out. */
const CHORE = /\b(?:fix(?:e[sd]|ing)?|resolve|conflicts?)\b/gi;
/** The cues are English. A question with other letters is taken on trust. */
const FOREIGN_QUESTION = /[\u00c0-\u1fff\u3040-\ud7af].*[?？]/;
const OPENING_REQUESTS = 3;
const PASTED_ERRORS = 5;

/** The problem that a session opened with, in the person's words, and the errors that they pasted. */
export function problemReports({ session, prompts, activity, usage }: Summary): string[] {
  const wasAnswered = Object.keys({ ...activity.tools, ...usage }).length > 0;
  if (!wasAnswered) return [];
  const typed = prompts.map((text) => ({ at: session.start, text }));
  const opening = requestsOf(typed.slice(0, OPENING_REQUESTS)).find(
    ({ clear, pointsElsewhere }) => clear && !pointsElsewhere,
  );
  const pasted = distinct(typed.map((prompt) => requestsOf([prompt])[0]?.problem));
  const inWords = opening && reportsProblem(opening) ? opening.prose : undefined;
  return distinct([inWords, ...pasted.slice(0, PASTED_ERRORS)]);
}

function reportsProblem({ prose, problem }: Request): boolean {
  // Before a colon, the words only lead up to the paste.
  if (problem !== undefined) return !prose.endsWith(':');
  const types = typesMentioned(prose.replace(CHORE, ''));
  return types.some((type) => TROUBLE.includes(type)) || FOREIGN_QUESTION.test(prose);
}
