import type { Rule } from './rule.js';
import type { Finder, SecretSpan } from './spans.js';

interface Trigger {
  word: string;
  rule: Rule;
  /** Shared by the rule's triggers: in which scan it last ran, and how far it read. */
  progress: { scan: number; offset: number };
}

const WINDOW = 3;
const HASH_MASK = 0x7fff;

/** Keeps five bits of each of the last three characters, which also folds ASCII case. */
function roll(hash: number, code: number): number {
  return ((hash << 5) | (code & 31)) & HASH_MASK;
}

function standsAt(text: string, at: number, word: string): boolean {
  // Backwards, because the hash has already compared most of the beginning.
  for (let index = word.length - 1; index >= 0; index--) {
    if ((text.charCodeAt(at + index) | 32) !== (word.charCodeAt(index) | 32)) return false;
  }
  return true;
}

/** Reads a text once, with one table look-up a character, and runs the rules that it triggers. */
export function createScanner(rules: readonly Rule[]): Finder {
  /** For each hash, the number of its group of triggers. Group 0 is empty. */
  const groupOf = new Uint16Array(HASH_MASK + 1);
  const groups: Trigger[][] = [[]];
  for (const rule of rules) {
    const progress = { scan: 0, offset: 0 };
    for (const word of rule.triggers) {
      let hash = 0;
      for (let index = 0; index < WINDOW; index++) hash = roll(hash, word.charCodeAt(index));
      const group = (groupOf[hash] ||= groups.length);
      (groups[group] ??= []).push({ word, rule, progress });
    }
  }

  let scan = 0;

  function runRules(group: number, text: string, at: number, findings: SecretSpan[]): void {
    for (const { word, rule, progress } of groups[group] ?? []) {
      if (!standsAt(text, at, word)) continue;
      if (progress.scan === scan && at < progress.offset) continue;
      progress.scan = scan;
      progress.offset = rule.apply(text, at, findings);
    }
  }

  return (text) => {
    const findings: SecretSpan[] = [];
    const { length } = text;
    scan += 1;
    let hash = 0;
    for (let index = 0; index < length; index++) {
      hash = roll(hash, text.charCodeAt(index));
      const group = groupOf[hash] ?? 0;
      if (group !== 0) runRules(group, text, index + 1 - WINDOW, findings);
    }
    return findings;
  };
}
