import { UsageError } from '../base/errors.js';
import { shortHash } from '../base/hash.js';
import { counted } from '../base/text.js';
import { itemNamed } from '../memory/context.js';
import type { Clone } from '../reading/clone.js';
import { recordFilter, type SessionFilter } from '../reading/filters.js';
import { saveAnswer, savedAnswers, type Answer, type SavedAnswer } from './answers.js';
import { findSources } from './ask-sources.js';
import { findRunner } from './choose-runner.js';
import { ANSWER_TASK, labelled, TERMS_TASK } from './tasks.js';

const CITATION = / ?\[(S\d+(?:\s*[,;]\s*S\d+)*)\]/g;

/** Turns `[S2]` into `[2]`, and takes out each citation of a source that the model was not given. */
function checkCitations(text: string, sourceCount: number) {
  const cited = new Set<number>();
  let invented = 0;
  const checked = text.replace(CITATION, (_whole, labels: string) => {
    const numbers = (labels.match(/\d+/g) ?? []).map(Number);
    const real = numbers.filter((number) => number >= 1 && number <= sourceCount);
    invented += numbers.length - real.length;
    for (const number of real) cited.add(number);
    return real.length > 0 ? ` [${real.join(', ')}]` : '';
  });
  return { text: checked.trim(), cited, invented };
}

export interface AskOptions extends Omit<SessionFilter, 'recent'> {
  /** How many sessions to answer from. By default 5. */
  limit?: number;
  via?: string;
}

const DEFAULT_LIMIT = 5;
const TERMS_AT_MOST = 5;
const ID_LENGTH = 8;

/** Answers from the sessions. Without an agent CLI, it gives only the passages. */
export async function ask(
  projects: readonly Clone[],
  typed: string,
  { via, limit = DEFAULT_LIMIT, ...filter }: AskOptions = {},
): Promise<Answer> {
  const question = typed.trim();
  const [first] = projects;
  if (question === '') throw new UsageError('ask needs a question.', 'See: backstory help ask');
  // A mistyped filter must not cost a call to the model.
  await recordFilter(filter, first?.repository);
  const runner = await findRunner(projects, via);
  const proposed = await runner?.run(TERMS_TASK, { question });
  const terms = proposed?.terms.slice(0, TERMS_AT_MOST) ?? [];
  const sources = await findSources(projects, [question, ...terms], { ...filter, limit });
  const found: Answer = {
    id: null,
    question: runner?.redact(question) ?? question,
    at: new Date().toISOString(),
    via: runner?.via ?? null,
    terms,
    answer: null,
    citations: [],
    sources,
  };
  if (!runner || !first || sources.length === 0) return found;

  const given = [...labelled(sources)].map(([label, { date, intent, passages }]) => {
    return { label, date, intent, passages };
  });
  const { answer } = await runner.run(ANSWER_TASK, { question, sources: given });
  const { text, cited, invented } = checkCitations(answer, sources.length);
  if (invented > 0)
    first.warn(`Left out ${counted(invented, 'citation')} of a session the model was not given.`);
  if (cited.size === 0) first.warn('The answer cites no session, so nothing backs it.');
  const citations = sources.filter((_, position) => cited.has(position + 1)).map(({ id }) => id);
  const answered = { ...found, answer: text, citations };
  if (projects.length > 1) return answered;

  const saved = { ...answered, id: `A${shortHash(`${found.question}\n${text}`, ID_LENGTH)}` };
  saveAnswer(first.repository, saved);
  return saved;
}

/** Newest first. */
export async function listAnswers(projects: readonly Clone[]): Promise<SavedAnswer[]> {
  const answers: SavedAnswer[] = [];
  for (const clone of projects) {
    await clone.settle();
    const hides = await clone.hidden();
    for (const answer of savedAnswers(clone.repository)) {
      const hidden = hides ? await Promise.all(answer.sources.map(hides)) : [];
      if (!hidden.includes(true)) answers.push(answer);
    }
  }
  return answers;
}

export async function showAnswer(projects: readonly Clone[], name: string) {
  return itemNamed(await listAnswers(projects), name, 'backstory ask --list');
}
