/** What a prompt is answered with. The hook and `recall` both ask here. It is a bundle of its own. */
import type { SessionKey } from '../../events/session-key.js';
import type { Place } from '../../git/config-files.js';
import { LocalModel } from '../../search/local-model/local-model.js';
import { matchesByModel } from './by-model.js';
import { matchesByWords, wordEvidence } from './by-words.js';
import { earlierSession } from './earlier-session.js';
import { compose, type Injection } from './injection.js';
import type { Match } from './select.js';
import { tablePath } from './stamp.js';
import { unusualnessIn, type Subjects } from './subjects.js';
import type { RecallTable } from './table.js';

export { weightByMeaning } from '../../search/local-model/objections.js';
export { readSubjects } from './subjects.js';

export interface PromptRequest {
  place: Place;
  prompt: string;
  subjects: Subjects | undefined;
  /** The one that the prompt belongs to. */
  session?: SessionKey;
  told?: ReadonlySet<string>;
  /** Whether the answer may point to an earlier session. */
  mayPoint: boolean;
  /** For the user's endpoint. */
  deadlineMs?: number;
  onProblem?: (problem: string) => void;
}

export const NOTES_PER_PROMPT = 5;

export async function answerFor(table: RecallTable, request: PromptRequest): Promise<Injection> {
  const { prompt, subjects, session, told, mayPoint } = request;
  const matches = table.about.notes > 0 ? await matchesFor(table, request) : [];
  const notes = compose(table, matches, { atMost: NOTES_PER_PROMPT, told });
  const earlier = mayPoint && subjects ? earlierSession(subjects, prompt, session) : undefined;
  if (!earlier) return notes;
  const context = [notes.context, earlier.line].filter(Boolean).join('\n');
  // A lesson says more than a pointer does, so it is the pointer that gives way.
  return context.length > table.about.budget ? notes : { ...notes, context, session: earlier.id };
}

async function matchesFor(table: RecallTable, request: PromptRequest): Promise<Match[]> {
  const { place, prompt, deadlineMs, onProblem } = request;
  const unusualness = unusualnessIn(request.subjects);
  const words = wordEvidence(table, prompt, unusualness);
  const path = `${tablePath(place)}.vectors`;
  const byModel = (model: LocalModel) =>
    matchesByModel(table, words, { model, path, prompt, unusualness });
  const local = LocalModel.use(byModel, onProblem) ?? matchesByWords(words);
  if (!table.about.embeddings) return local;

  const { withEndpoint } = await import('./by-endpoint.js');
  const { commonDir } = place;
  const { matches, problem } = await withEndpoint(table, local, { commonDir, prompt, deadlineMs });
  if (problem) onProblem?.(problem);
  return matches;
}
