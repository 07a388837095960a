/** The rows of the recall table that a prompt's words are looked up in. */
import { termsOf } from '../../base/terms.js';
import type { Learning } from '../../store/memory/learning.js';
import type { Rows } from './table.js';
import { termWeigher } from './vocabulary.js';

const TAG_WEIGHT = 1.5;
/** A note with more terms than this would otherwise match many prompts by chance. */
const USUAL_TERMS = 25;
/** Among a handful of notes every term is rare. This many more are imagined that lack it. */
const IMAGINED_NOTES = 30;

/** Those above a file that a note names are above many others. */
const FOLDERS = /(?<![\w.*-])(?:[\w.*-]{1,60}\/){2,12}/g;

interface Posting {
  note: number;
  weight: number;
  isTag: boolean;
}

/** A term's weight is about 1 where it is rare among the notes and no everyday word. */
export function termRows(notes: readonly Learning[]): [string, unknown][] {
  const weightOf = termWeigher();
  const postings = new Map<string, Posting[]>();
  for (const [note, { text, when, tags, paths, guard }] of notes.entries()) {
    const tagged = new Set(termsOf(tags.join(' ')));
    const words = [
      text.replace(FOLDERS, ''),
      when ?? '',
      ...paths,
      ...(guard?.commands ?? []),
    ].join(' ');
    const terms = new Set([...termsOf(words), ...tagged]);
    const dilution = Math.sqrt(Math.max(1, terms.size / USUAL_TERMS));
    for (const term of terms) {
      const isTag = tagged.has(term);
      const weight = isTag ? TAG_WEIGHT : weightOf(term) / dilution;
      if (weight === 0) continue;
      const list = postings.get(term) ?? [];
      list.push({ note, weight, isTag });
      postings.set(term, list);
    }
  }
  const total = notes.length + IMAGINED_NOTES;
  return [...postings].map(([term, list]) => {
    const rarity = Math.log(total / list.length) / Math.log(total);
    const row: Rows[`term ${string}`] = {
      notes: list.map(({ note }) => note),
      weights: list.map(({ weight }) => Number((weight * rarity).toFixed(2))),
      tagged: list.filter(({ isTag }) => isTag).map(({ note }) => note),
    };
    return [`term ${term}`, row];
  });
}
