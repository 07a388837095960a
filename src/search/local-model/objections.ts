/** Lets the installed model stand in for the cues of corrections, in the languages that have none. */
import { termsOf } from '../../base/terms.js';
import { LocalModel } from './local-model.js';
import { dot } from './vectors.js';

const OBJECTIONS = ['wrong', 'incorrect', 'mistake', 'undo', 'revert', 'instead', 'forgot'];
const NEAR = 0.28;
/** As much as a weak cue, since the word for a bug is often near too. */
const WEIGHT = 1.5;
const CHARACTERS_READ = 200;
/** English prose has more function words than this. */
const ENGLISH_SHARE = 0.2;

/** Zero for English, and without a model. */
export function weightByMeaning(words: string): number {
  const opening = words.slice(0, CHARACTERS_READ);
  const all = termsOf(opening, { stopWords: true }).length;
  if (all - termsOf(opening).length >= all * ENGLISH_SHARE) return 0;
  const objects = LocalModel.use((model) => {
    const objections = OBJECTIONS.map((word) => model.embed(word));
    return [...new Intl.Segmenter(undefined, { granularity: 'word' }).segment(opening)]
      .filter(({ isWordLike }) => isWordLike)
      .map(({ segment }) => model.embed(segment))
      .some((vector) => objections.some((objection) => dot(objection, vector) >= NEAR));
  });
  return objects ? WEIGHT : 0;
}
