/** The rules that hooks noted for a session, which apply to its events on top of today's. */
import { rmSync } from 'node:fs';
import { basename } from 'node:path';
import * as z from 'zod/mini';
import { BackstoryError } from '../../git/errors.js';
import type { IgnoreRules } from '../../git/ignore.js';
import { branchInHeadFile, locateCheckout } from '../../git/locate.js';
import { readIfPresent, writePrivateFile } from '../../git/private-files.js';
import type { Repository } from '../../git/repository.js';
import { distinct } from '../../model/groups.js';
import { parseJson } from '../../model/json.js';
import { patternFinders } from '../../model/redact/user-rules.js';
import { sessionSlug, type SessionKey } from '../../model/session-key.js';
import type { SpoolHeader } from '../spool.js';
import type { CheckoutRules, RulesNote } from './note.js';

export const SESSION_RULES_FOLDER = 'session-rules';

const texts = z.record(z.string(), z.string());
const list = z.array(z.string());

export const noteSchema: z.ZodMiniType<RulesNote> = z.object({
  checkouts: z.array(
    z.object({
      workTree: z.string(),
      settings: texts,
      git: z.array(z.tuple([z.string(), z.string()])),
      ignores: texts,
      excludes: texts,
      fingerprints: list,
    }),
  ),
  fingerprints: list,
});

/** An agent may repeat in any later turn what it has seen, so these last as long as its session. */
const lastingSchema = z.object({
  terms: list,
  patterns: list,
  fingerprints: list,
  /** The rules for events up to this time are not known. */
  unknownThrough: z.optional(z.string()),
  /** The last note of a turn that was stored while it was still going on. */
  openTurn: z.optional(noteSchema),
});

export type LastingRules = z.infer<typeof lastingSchema>;

export interface SessionRules extends LastingRules {
  isSummary?: boolean;
  ignores?: IgnoreRules[];
}

/** Sorts after every time. */
const ALWAYS = '~';
const NEXT_SECTION = /^(?!redact|terms|patterns)[a-z]+\s*:/i;

function pathOf(repository: Repository, key: SessionKey): string {
  return repository.privatePath(SESSION_RULES_FOLDER, sessionSlug(key));
}

export function lastingRules(repository: Repository, key: SessionKey): LastingRules | undefined {
  return lastingSchema.safeParse(parseJson(readIfPresent(pathOf(repository, key)) ?? '')).data;
}

/** Gathers the notes of the events that one flush stores. The strictest of them holds for all. */
export class NotedRules {
  private readonly checkouts = new Map<string, CheckoutRules>();
  private readonly fingerprints = new Set<string>();
  private last: RulesNote | undefined;
  private isUnknown = false;

  add({ rules, workTree, branch }: Pick<SpoolHeader, 'rules' | 'workTree' | 'branch'>): void {
    if (rules) this.addNote(rules);
    // The first release noted none. Today's rules stand in, unless the checkout has moved on.
    else if (rules === null || !isStillOn(workTree, branch)) this.isUnknown = true;
  }

  /** `today` are the patterns that apply now, which may hold the correction of a noted one. */
  async resolve(earlier: LastingRules | undefined, today: readonly string[]) {
    const { last } = this;
    if (earlier?.openTurn) this.addNote(earlier.openTurn);
    const checkouts = [...this.checkouts.values()];
    const sources: Privacy[] = [];
    for (const { git, settings } of checkouts) {
      sources.push(privacyInGit(git));
      for (const [path, text] of Object.entries(settings))
        sources.push(await privacyInFile(path, text));
    }
    const patterns: string[] = [];
    for (const pattern of distinct(sources.flatMap((source) => source.patterns))) {
      if (await compiles(pattern)) patterns.push(pattern);
      else if (!keepsWords(pattern, today.join('\n'))) this.isUnknown = true;
    }
    const isUnknown = this.isUnknown || sources.some((source) => source.isUnknown);
    return {
      terms: distinct([...(earlier?.terms ?? []), ...sources.flatMap(({ terms }) => terms)]),
      patterns: distinct([...(earlier?.patterns ?? []), ...patterns]),
      fingerprints: distinct([...(earlier?.fingerprints ?? []), ...this.fingerprints]),
      unknownThrough: isUnknown ? ALWAYS : earlier?.unknownThrough,
      openTurn: last,
      isSummary: sources.some(({ isSummary }) => isSummary),
      ignores: ignoreRulesOf(checkouts),
    } satisfies SessionRules;
  }

  private addNote(note: RulesNote): void {
    this.last = note;
    for (const each of note.fingerprints) this.fingerprints.add(each);
    for (const checkout of note.checkouts) {
      const key = JSON.stringify(checkout);
      if (this.checkouts.has(key)) continue;
      this.checkouts.set(key, checkout);
      for (const each of checkout.fingerprints) this.fingerprints.add(each);
    }
  }
}

export function isUnknownNow({ unknownThrough }: SessionRules): boolean {
  return unknownThrough === ALWAYS;
}

export function saveLastingRules(repository: Repository, key: SessionKey, rules: SessionRules) {
  const { terms, patterns, fingerprints, openTurn } = rules;
  const unknownThrough = isUnknownNow(rules) ? new Date().toISOString() : rules.unknownThrough;
  const lasting: LastingRules = { terms, patterns, fingerprints, unknownThrough, openTurn };
  const isEmpty = terms.length + patterns.length + fingerprints.length === 0;
  if (isEmpty && !unknownThrough && !openTurn) rmSync(pathOf(repository, key), { force: true });
  else writePrivateFile(pathOf(repository, key), JSON.stringify(lasting));
}

function isStillOn(workTree: string, branch: string | undefined): boolean {
  const checkout = locateCheckout(workTree);
  return checkout?.workTree === workTree && branchInHeadFile(checkout) === branch;
}

/** What one source of settings asked for. */
interface Privacy {
  isSummary: boolean;
  terms: string[];
  patterns: string[];
  isUnknown?: boolean;
}

function privacyInGit(git: CheckoutRules['git']): Privacy {
  const valuesOf = (wanted: string) =>
    git.filter(([name]) => name === wanted).map(([, value]) => value);
  const [capture = 'full'] = valuesOf('backstory.capture').slice(-1);
  return {
    isSummary: capture.trim().toLowerCase() !== 'full',
    terms: valuesOf('backstory.redactterm'),
    patterns: valuesOf('backstory.redactpattern'),
  };
}

async function privacyInFile(path: string, text: string): Promise<Privacy> {
  const { parseSettings } = await import('../../config/settings-file.js');
  try {
    const { capture, redact } = parseSettings(text, basename(path)).settings;
    const { terms = [], patterns = [] } = redact ?? {};
    return { isSummary: capture === 'summary', terms, patterns };
  } catch (error) {
    if (!(error instanceof BackstoryError)) throw error;
    return privacyInBrokenFile(text.replaceAll('\0', ''), readIfPresent(path) ?? '');
  }
}

/** The file as it is now counts as its correction, if that has lost nothing that was to be redacted. */
function privacyInBrokenFile(broken: string, now: string): Privacy {
  const toRedact: string[] = [];
  let isInSection = false;
  for (const line of broken.split(/[\r\n]+/)) {
    isInSection = /^\W*(?:redact|terms|patterns)\b/i.test(line) || isInSection;
    isInSection &&= !NEXT_SECTION.test(line);
    const isRemark = /^(?:[<=>|]{7}|\s*#)/.test(line);
    if (isInSection && !isRemark) toRedact.push(line.replace(/^\W*\w+\s*:/, ''));
  }
  return {
    isSummary: /^\W*capture\W+(?!full)\w/im.test(broken),
    terms: [],
    patterns: [],
    isUnknown: !keepsWords(toRedact.join('\n'), now),
  };
}

function keepsWords(before: string, after: string): boolean {
  const words = before.toLowerCase().match(/[\p{L}\p{N}]{2,}/gu) ?? [];
  const text = after.toLowerCase();
  return words.every((word) => text.includes(word));
}

function compiles(pattern: string): Promise<boolean> {
  return patternFinders([pattern]).then(
    () => true,
    () => false,
  );
}

function ignoreRulesOf(checkouts: readonly CheckoutRules[]): IgnoreRules[] {
  const all = checkouts
    .map(({ ignores, excludes }) => ({ ignores, exclude: Object.values(excludes).join('\n') }))
    .filter(({ ignores, exclude }) => Object.keys(ignores).length > 0 || /^[^#\n]/m.test(exclude));
  return [...new Map(all.map((rules) => [JSON.stringify(rules), rules])).values()];
}
