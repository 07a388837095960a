import { distinct } from '../../base/groups.js';
import { requestsOf, type Request } from './requests.js';
import type { SessionType, Summary } from './schema.js';
import { typesMentioned } from './type-cues.js';

const TROUBLE: readonly SessionType[] = ['bugfix', 'debug', 'perf'];
/** "Fix the review's comments" and "resolve the conflicts" are chores, with nothing to find out. */
const CHORE = /\b(?:fix(?:e[sd]|ing)?|resolve|conflicts?)\b/g;
/** The cues are English. A question in another language is taken on trust. */
const FOREIGN_QUESTION = /[\u00c0-\u1fff\u3040-\ud7af].*[?？]/;
const OPENING_REQUESTS = 3;

/** The words and the pasted errors with which a session was asked to look into a problem. */
export function problemReports({ session, prompts }: Summary): string[] {
  const requests = requestsOf(prompts.map((text) => ({ at: session.start, text })));
  const opening = requests
    .slice(0, OPENING_REQUESTS)
    .find(({ clear, pointsElsewhere, problem }) => problem ?? (clear && !pointsElsewhere));
  if (!opening || !reportsProblem(opening)) return [];
  const pasted = requests.slice(0, OPENING_REQUESTS).map(({ problem }) => problem);
  return distinct([opening.clear ? opening.prose : undefined, ...pasted]);
}

function reportsProblem({ prose, problem }: Request): boolean {
  const types = typesMentioned(prose.toLowerCase().replace(CHORE, ''));
  return (
    problem !== undefined ||
    types.some((type) => TROUBLE.includes(type)) ||
    FOREIGN_QUESTION.test(prose)
  );
}
