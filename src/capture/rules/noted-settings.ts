/** Reads what noted settings asked for, also where they had a mistake. */
import { basename } from 'node:path';
import { BackstoryError } from '../../base/errors.js';
import { readIfPresent } from '../../base/private-files.js';
import { patternFinders } from '../../redact/user-rules.js';
import { termFingerprints } from './fingerprints.js';
import type { CheckoutRules } from './note.js';

export interface NotedSettings {
  isSummary: boolean;
  /** Fingerprints. */
  terms: string[];
  patterns: string[];
  /** Something was to be redacted, and nothing tells any more what. */
  isUnknown: boolean;
}

const NEXT_SECTION = /^(?!redact|terms|patterns)[a-z]+\s*:/i;

/** `today` are the patterns that apply now, which may hold the correction of a noted one. */
export async function notedSettings(
  { git, settings }: CheckoutRules,
  today: readonly string[],
): Promise<NotedSettings> {
  const sources: NotedSettings[] = [{ ...git, isUnknown: false }];
  for (const [path, text] of Object.entries(settings)) sources.push(await inFile(path, text));
  const patterns: string[] = [];
  let isUnknown = sources.some((source) => source.isUnknown);
  for (const pattern of sources.flatMap((source) => source.patterns)) {
    if (today.includes(pattern) || (await compiles(pattern))) patterns.push(pattern);
    else isUnknown ||= !keepsWords(pattern, today.join('\n'));
  }
  const isSummary = sources.some((source) => source.isSummary);
  return { isSummary, terms: sources.flatMap(({ terms }) => terms), patterns, isUnknown };
}

async function inFile(path: string, text: string): Promise<NotedSettings> {
  const { parseSettings } = await import('../../config/settings-file.js');
  try {
    const { capture, redact } = parseSettings(text, basename(path)).settings;
    const { terms = [], patterns = [] } = redact ?? {};
    const isSummary = capture === 'summary';
    return { isSummary, terms: termFingerprints(terms), patterns, isUnknown: false };
  } catch (error) {
    if (!(error instanceof BackstoryError)) throw error;
    return inBrokenFile(text.replaceAll('\0', ''), readIfPresent(path) ?? '');
  }
}

/** The file as it is now counts as its correction, if that has lost nothing that was to be redacted. */
function inBrokenFile(broken: string, now: string): NotedSettings {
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
