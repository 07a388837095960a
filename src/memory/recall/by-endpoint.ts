/** Runs only when the user has named an embeddings endpoint. */
import { join } from 'node:path';
import { fuse, nearest } from '../../search/semantic/nearest.js';
import { wordsOf } from './by-words.js';
import type { Match } from './select.js';
import type { RecallTable } from './table.js';

const HOOK_DEADLINE_MS = 400;

/** Joins the notes that share words with a prompt and those that are near it in meaning. */
export async function withEndpoint(
  table: RecallTable,
  byWords: Match[],
  request: { commonDir: string; prompt: string; deadlineMs?: number },
): Promise<{ matches: Match[]; problem?: string }> {
  const { commonDir, prompt, deadlineMs = HOOK_DEADLINE_MS } = request;
  const { embeddings, notes } = table.about;
  if (!embeddings) return { matches: byWords };
  const { ids, problem } = await nearest({
    embeddings,
    path: join(commonDir, 'backstory', 'cache', 'search', 'recall-vectors'),
    words: prompt,
    texts: Array.from({ length: notes }, (_, note) => [
      note,
      wordsOf(table.note(note) ?? { text: '' }),
    ]),
    deadlineMs,
  });
  if (ids.length === 0) return { matches: byWords, problem };
  const reasons = new Map(byWords.map(({ note, why }) => [note, why]));
  const matches = fuse([...reasons.keys()], ids).map(({ id: note, score }) => {
    return { note, score, why: reasons.get(note) ?? 'is near in meaning' };
  });
  return { matches, problem };
}
