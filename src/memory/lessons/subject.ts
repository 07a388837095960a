/** Whether a lesson is about a mistake that a machine saw, whoever worded the lesson. */
import { signatureOf } from '../../analysis/loops/signature.js';
import type { Sighting } from '../../analysis/mistakes/sighting.js';
import { distinct } from '../../base/groups.js';
import { termsOf } from '../../base/terms.js';
import { baseName } from '../../base/text.js';
import type { Learning } from '../../store/memory/learning.js';
import { mentionsIn } from './mentions.js';

/** More than one telling term, of those that the lesson and the error share. */
const ENOUGH_SHARED = 1.5;

export function subjectTest(
  learning: Learning,
  weightOf: (term: string) => number,
): (sighting: Sighting) => boolean {
  const { repeats, signature, text } = learning;
  if (repeats) {
    return ({ key, cure }) => key === repeats.mistake || (!!cure && text.includes(cure.advice));
  }
  const mentions = mentionsIn(text);
  const words = new Set(mentions.words.map((word) => word.toLowerCase()));
  const paths = [...mentions.paths, ...learning.paths].map((path) => path.replace(/\/$/, ''));
  const terms = new Set(termsOf(text));

  return ({ kind, subject, call = '', culprit }) => {
    if (kind === 'lint') return words.has(baseName(subject).toLowerCase());
    if (kind === 'path') return paths.some((path) => `/${subject}`.endsWith(`/${path}`));
    if (signature) return signature === signatureOf(subject);
    if (!call.split(' ').every((word) => words.has(word.toLowerCase()))) return false;
    if (culprit && words.has(culprit.toLowerCase())) return true;
    const ofCall = termsOf(call);
    const shared = distinct(termsOf(subject)).filter(
      (term) => terms.has(term) && !ofCall.includes(term),
    );
    return shared.reduce((sum, term) => sum + weightOf(term), 0) >= ENOUGH_SHARED;
  };
}
