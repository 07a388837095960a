/** Weighs the words that notes share with a prompt together with what the installed model says. */
import { termsOf } from '../../base/terms.js';
import { BUILD } from '../../config/build.js';
import type { LocalModel } from '../../search/local-model/local-model.js';
import { lengthOf } from '../../search/local-model/vectors.js';
import {
  matchesByWords,
  PROMPT_CHARACTERS,
  wordsOf,
  type Unusualness,
  type WordEvidence,
} from './by-words.js';
import { cosinesWith } from './note-vectors.js';
import { byScore, type Match } from './select.js';
import type { RecallTable } from './table.js';
import { termWeigher } from './vocabulary.js';

export interface ModelRequest {
  model: LocalModel;
  /** Where the notes' vectors are kept. */
  path: string;
  prompt: string;
  unusualness: Unusualness;
}

/** What an everyday word still counts in a text's vector. */
const LEAST_WORD_WEIGHT = 0.3;
/** Words that would be just enough by themselves add this to the cosine. */
const WORTH_OF_WORDS = 0.1;
/** So many times enough words need no second opinion. A tag in a short prompt is that. */
const CONCLUSIVE_WORDS = 2;
const RELATED = 0.28;
const RISE_BEFORE_ACTION = 0.3;
/** The nearest of more notes is nearer by chance, so each doubling beyond a few raises the bar. */
const FEW_NOTES = 16;
const RISE_WITH_NOTES = 0.015;
/** A long prompt touches on many subjects in passing. */
const RISE_WITH_LENGTH = 0.04;
const SHARE_OF_BEST = 0.75;

/** Best first. */
export function matchesByModel(
  table: RecallTable,
  words: WordEvidence,
  { model, path, prompt, unusualness }: ModelRequest,
): Match[] {
  const weightOf = wordWeigher();
  const target = model.embed(
    prompt.slice(0, PROMPT_CHARACTERS),
    (word) => weightOf(word) * Math.min(1, ...termsOf(word).map(unusualness)),
  );
  // The model does not know the prompt's script.
  if (lengthOf(target) === 0) return matchesByWords(words);

  const { notes, wording = '' } = table.about;
  const vectorOf = (note: number) =>
    model.embed(wordsOf(table.get(`note ${note}`) ?? { text: '' }), weightOf);
  const vectors = { path, version: `${BUILD} ${model.id} ${wording}`, notes, vectorOf };
  const doublings = Math.log2(Math.max(1, notes / FEW_NOTES));
  const related = RELATED + RISE_WITH_NOTES * doublings + RISE_WITH_LENGTH * words.doublings;
  const byWords = new Map(words.candidates.map((match) => [match.note, match]));
  const matches: Match[] = [];
  for (const [note, cosine] of cosinesWith(target, vectors, byWords.keys())) {
    const shared = byWords.get(note);
    const evidence = (shared?.score ?? 0) / words.enough;
    const sum = cosine + WORTH_OF_WORDS * evidence;
    const score = evidence >= CONCLUSIVE_WORDS ? Math.max(related, sum) : sum;
    if (score < related) continue;
    const isGuess = evidence < CONCLUSIVE_WORDS && score < related + RISE_BEFORE_ACTION;
    if (isGuess && table.note(note)?.awaitsAction) continue;
    matches.push({ note, score, why: shared && evidence >= 1 ? shared.why : 'is near in meaning' });
  }
  const [best] = matches.sort(byScore);
  return matches.filter(({ score }) => score >= (best?.score ?? 0) * SHARE_OF_BEST);
}

function wordWeigher(): (word: string) => number {
  const weightOf = termWeigher();
  const known = new Map<string, number>();
  return (word) => {
    const weight = known.get(word) ?? Math.max(0, ...termsOf(word).map(weightOf));
    known.set(word, weight);
    return LEAST_WORD_WEIGHT + (1 - LEAST_WORD_WEIGHT) * weight;
  };
}
