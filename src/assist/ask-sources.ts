/** Finds the sessions, and the passages in them, that a question is answered from. */
import { distinct } from '../base/groups.js';
import { oneLine, shortenAtWord } from '../base/text.js';
import { sessionSlug } from '../events/session-key.js';
import { search } from '../memory/search.js';
import type { Clone } from '../reading/clone.js';
import type { SessionHit } from '../search/hits.js';
import type { SearchOptions } from '../search/search.js';
import type { AnswerSource } from './answers.js';

interface Candidate {
  clone: Clone;
  hits: [SessionHit, ...SessionHit[]];
  score: number;
}

/** Scores of different searches cannot be compared, so ranks are. This damps the first ranks. */
const RANK_OFFSET = 10;
const REPLY_LENGTH = 1200;

export async function findSources(
  projects: readonly Clone[],
  searches: readonly string[],
  options: SearchOptions & { limit: number },
): Promise<AnswerSource[]> {
  const candidates = new Map<string, Candidate>();
  for (const clone of projects) {
    for (const words of searches) {
      const hits = await search(clone, words, { ...options, kind: 'session' });
      for (const [rank, hit] of hits.filter((each) => each.kind === 'session').entries()) {
        const candidate = candidates.get(sessionSlug(hit)) ?? { clone, hits: [hit], score: 0 };
        if (candidate.score > 0) candidate.hits.push(hit);
        candidate.score += 1 / (RANK_OFFSET + rank);
        candidates.set(sessionSlug(hit), candidate);
      }
    }
  }
  const best = [...candidates.values()].sort((a, b) => b.score - a.score).slice(0, options.limit);
  const sources: AnswerSource[] = [];
  for (const candidate of best) sources.push(await sourceOf(candidate));
  return sources;
}

/** The words of a question tend to match a request, while the answer is in the reply to it. */
async function sourceOf({ clone, hits }: Candidate): Promise<AnswerSource> {
  const [{ id, agent, date, intent, fetched }] = hits;
  const turns = fetched ? await (await clone.session(id)).turns() : [];
  const texts = distinct(
    hits.flatMap(({ passage, event }) => {
      const turn = turns.find((events) => events.some((each) => each.id === event)) ?? turns[0];
      const reply = turn?.findLast((each) => each.kind === 'reply');
      return reply ? [passage, shortenAtWord(oneLine(reply.text), REPLY_LENGTH)] : [passage];
    }),
  );
  const passages = texts.filter(
    (text) => !texts.some((other) => other !== text && other.includes(text)),
  );
  return { id, agent, project: clone.project, date, intent, passages };
}
