import { lastPlainName } from '../../base/glob/path-pattern.js';
import { termsOf } from '../../base/terms.js';
import { compareText } from '../../base/text.js';
import type { Embeddings } from '../../config/embeddings.js';
import { SEVERITIES } from '../../store/memory/fields.js';
import type { Learning } from '../../store/memory/learning.js';
import { enforcedGuard } from '../guards/breadth.js';
import { cluesOf } from '../guards/clues.js';
import type { Usage } from '../usage.js';
import { RecallTable, type Note, type Rows } from './table.js';
import { termWeigher } from './vocabulary.js';

const TAG_WEIGHT = 1.5;
/** A note with more terms than this would otherwise match many prompts by chance. */
const USUAL_TERMS = 25;
/** Among a handful of notes every term is rare. This many more are imagined that lack it. */
const IMAGINED_NOTES = 30;

export interface RecallSources {
  /** Those that may be recalled. */
  learnings: readonly Learning[];
  usage?: Usage;
  budget: number;
  embeddings?: Embeddings;
}

export function compileTable(stamp: string, sources: RecallSources): RecallTable {
  const { learnings, usage = {}, budget, embeddings } = sources;
  const notes = learnings.toSorted(byImportance(usage));
  const lists = new Map<string, unknown[]>();
  const add = (key: keyof Rows, entry: unknown) => {
    const list = lists.get(key) ?? [];
    list.push(entry);
    lists.set(key, list);
  };

  const rows: [string, unknown][] = [];
  for (const [number, learning] of notes.entries()) {
    const { id, kind, text, author, scope, expires, paths, signature } = learning;
    const guard = enforcedGuard(learning);
    rows.push([`note ${number}`, { id, kind, text, author, scope, expires } satisfies Note]);
    if (guard) add('guards', { ...guard, note: number, clues: cluesOf(guard) });
    if (kind === 'rule' && paths.length === 0) add('standing', number);
    if (signature) add(`error ${signature.replace(/\s+/g, ' ')}`, number);
    for (const pattern of paths) add(`path ${lastPlainName(pattern)}`, [number, pattern]);
  }
  const about: Rows['about'] = {
    budget,
    embeddings,
    notes: notes.length,
    hasSignatures: notes.some(({ signature }) => signature),
    hasPaths: notes.some(({ paths }) => paths.length > 0),
  };
  return RecallTable.of(stamp, [...rows, ...lists, ...termRows(notes), ['about', about]]);
}

/** Among equally severe ones, that whose mistake recurs comes first, and the never needed last. */
function byImportance(usage: Usage): (a: Learning, b: Learning) => number {
  const severity = (learning: Learning) => SEVERITIES.indexOf(learning.severity);
  const need = ({ id }: Learning) => (usage[id]?.isNeverRelevant ? -1 : (usage[id]?.recurred ?? 0));
  const nearness = ({ scope }: Learning) => Number(scope === 'project');
  return (a, b) =>
    severity(b) - severity(a) ||
    need(b) - need(a) ||
    nearness(b) - nearness(a) ||
    compareText(b.updatedAt, a.updatedAt) ||
    compareText(a.id, b.id);
}

/** A term's weight is about 1 where it is rare among the notes and no everyday word. */
function termRows(notes: readonly Learning[]): [string, unknown][] {
  const weightOf = termWeigher();
  const postings = new Map<string, [number, number][]>();
  for (const [number, { text, tags, paths, guard }] of notes.entries()) {
    const tagged = new Set(termsOf(tags.join(' ')));
    const terms = new Set([
      ...termsOf([text, ...paths, ...(guard?.commands ?? [])].join(' ')),
      ...tagged,
    ]);
    const dilution = Math.sqrt(Math.max(1, terms.size / USUAL_TERMS));
    for (const term of terms) {
      const weight = tagged.has(term) ? TAG_WEIGHT : weightOf(term) / dilution;
      const list = postings.get(term) ?? [];
      list.push([number, weight]);
      postings.set(term, list);
    }
  }
  const total = notes.length + IMAGINED_NOTES;
  return [...postings].map(([term, list]) => {
    const rarity = Math.log(total / list.length) / Math.log(total);
    const weights = list.map(([, weight]) => Number((weight * rarity).toFixed(2)));
    return [`term ${term}`, { notes: list.map(([number]) => number), weights }];
  });
}
