/**
 * The codes with which a person keeps or drops a lesson from inside the agent. The model is not shown
 * them, but could read this file: they are a safeguard, and no security boundary.
 */
import { join } from 'node:path';
import { checksum } from '../../base/checksum.js';
import { appendLines, readIfPresent } from '../../base/private-files.js';

export interface Decision {
  keeps: boolean;
  id: string;
  /** The checksum of the text that the person was shown. */
  shown: string;
}

/** A person says yes only to what they have seen whole, on one line. */
export const LONGEST_SHOWN = 500;

const DECISION = /^(keep|drop)\s+([a-z]\d[a-z]\d)[.!]?$/;
/** None is mistaken for another. */
const [LETTERS, DIGITS] = ['abcdefghjkmnpqrstuvwxyz', '23456789'];

export function codeFor(commonDir: string, { id, text }: { id: string; text: string }): string {
  const entries = readCodes(commonDir);
  const shown = checksum(text);
  const known = entries.find((entry) => entry.id === id && entry.shown === shown);
  if (known) return known.code;
  const pick = (from: string) => from.charAt(Math.floor(Math.random() * from.length));
  const code = [LETTERS, DIGITS, LETTERS, DIGITS].map(pick).join('');
  appendLines(pathIn(commonDir), [`${code} ${id} ${shown}`]);
  return code;
}

/** Undefined unless the prompt is only a word and a code that was given out. */
export function decisionIn(commonDir: string, prompt: string): Decision | undefined {
  const [, word, code] = DECISION.exec(prompt.trim().toLowerCase()) ?? [];
  const entry = code ? readCodes(commonDir).find((each) => each.code === code) : undefined;
  return entry && { keeps: word === 'keep', id: entry.id, shown: entry.shown };
}

/** A code that was drawn twice stands for its later lesson. */
function readCodes(commonDir: string) {
  const lines = (readIfPresent(pathIn(commonDir)) ?? '').split('\n').filter(Boolean);
  const entries = lines.map((line) => {
    const [code = '', id = '', shown = ''] = line.split(' ');
    return [code, { code, id, shown }] as const;
  });
  return [...new Map(entries).values()];
}

function pathIn(commonDir: string): string {
  return join(commonDir, 'backstory', 'lesson-codes');
}
