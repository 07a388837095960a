/** The rules that hooks noted for a session, which apply to its events on top of today's. */
import { rmSync } from 'node:fs';
import * as z from 'zod/mini';
import { parseJson } from '../../base/json.js';
import { readIfPresent, writePrivateFile } from '../../base/private-files.js';
import { sessionSlug, type SessionKey } from '../../events/session-key.js';
import type { Repository } from '../../git/repository.js';

export const SESSION_RULES_FOLDER = 'session-rules';
/** Sorts after every time. */
export const ALWAYS = '~';

const list = z.array(z.string());

const turnRulesSchema = z.object({
  isSummary: z.boolean(),
  ignores: z.array(z.object({ ignores: z.record(z.string(), z.string()), exclude: z.string() })),
});

/** An agent may repeat in any later turn what it has seen, so these last as long as its session. */
const lastingSchema = z.object({
  /** Fingerprints. */
  secrets: list,
  terms: list,
  patterns: list,
  /** The rules for events up to this time are not known. */
  unknownThrough: z.optional(z.string()),
  /** Those last in force in a turn that was stored while it was still going on. */
  openTurn: z.optional(turnRulesSchema),
});

export type TurnRules = z.infer<typeof turnRulesSchema>;
export type LastingRules = z.infer<typeof lastingSchema>;
export type SessionRules = LastingRules & Partial<TurnRules>;

function pathOf(repository: Repository, key: SessionKey): string {
  return repository.privatePath(SESSION_RULES_FOLDER, sessionSlug(key));
}

export function lastingRules(repository: Repository, key: SessionKey): LastingRules | undefined {
  return lastingSchema.safeParse(parseJson(readIfPresent(pathOf(repository, key)) ?? '')).data;
}

export function isUnknownNow({ unknownThrough }: SessionRules): boolean {
  return unknownThrough === ALWAYS;
}

export function saveLastingRules(repository: Repository, key: SessionKey, rules: SessionRules) {
  const { secrets, terms, patterns, openTurn } = rules;
  const unknownThrough = isUnknownNow(rules) ? new Date().toISOString() : rules.unknownThrough;
  const lasting: LastingRules = { secrets, terms, patterns, unknownThrough, openTurn };
  const isEmpty = secrets.length + terms.length + patterns.length === 0;
  if (isEmpty && !unknownThrough && !openTurn) rmSync(pathOf(repository, key), { force: true });
  else writePrivateFile(pathOf(repository, key), JSON.stringify(lasting));
}
