/** The answers that `ask` has saved in this clone. They are never pushed. */
import { rmSync } from 'node:fs';
import * as z from 'zod/mini';
import { parseJson } from '../base/json.js';
import { listIfPresent, readIfPresent, writePrivateFile } from '../base/private-files.js';
import { compareText } from '../base/text.js';
import { timeSchema } from '../events/schema.js';
import { sessionSlug } from '../events/session-key.js';
import type { Repository } from '../git/repository.js';
import type { Deletions } from '../store/deletions.js';

const ANSWERS_FOLDER = 'answers';

const sourceSchema = z.object({
  id: z.string(),
  agent: z.string(),
  project: z.string(),
  date: timeSchema,
  intent: z.string(),
  passages: z.array(z.string()),
});

const answerSchema = z.object({
  /** Null for one that was not saved. */
  id: z.nullable(z.string()),
  question: z.string(),
  at: timeSchema,
  via: z.nullable(z.string()),
  terms: z.array(z.string()),
  /** Null when no model answered. `[1]` in it cites the first source. */
  answer: z.nullable(z.string()),
  /** The ids of the sources that the answer cites. */
  citations: z.array(z.string()),
  sources: z.array(sourceSchema),
});

export type AnswerSource = z.infer<typeof sourceSchema>;
export type Answer = z.infer<typeof answerSchema>;
export type SavedAnswer = Answer & { id: string };

export function saveAnswer(repository: Repository, answer: SavedAnswer): void {
  writePrivateFile(pathOf(repository, answer.id), JSON.stringify(answer));
}

/** Newest first. */
export function savedAnswers(repository: Repository): SavedAnswer[] {
  return listIfPresent(repository.privatePath(ANSWERS_FOLDER))
    .flatMap((id) => {
      const { data } = answerSchema.safeParse(
        parseJson(readIfPresent(pathOf(repository, id)) ?? ''),
      );
      return data ? { ...data, id } : [];
    })
    .sort((a, b) => compareText(b.at, a.at));
}

/** An answer quotes its sources, so it goes when one of them does. */
export async function pruneAnswers(repository: Repository, deletions: Deletions): Promise<void> {
  for (const { id, sources } of savedAnswers(repository)) {
    for (const source of sources) {
      if (source.date <= ((await deletions.of(sessionSlug(source))) ?? ''))
        rmSync(pathOf(repository, id), { force: true });
    }
  }
}

function pathOf(repository: Repository, id: string): string {
  return repository.privatePath(ANSWERS_FOLDER, id);
}
