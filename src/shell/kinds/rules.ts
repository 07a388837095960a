import { matchesWord } from '../../base/glob/wildcard.js';
import { COMMAND_KINDS, type CommandKind } from '../../events/schema.js';
import type { Segment } from '../segment.js';

/** Command prefixes by kind. They match by whole words, and `*` stands for any part of a word. */
export type CommandRules = Partial<Record<CommandKind, readonly string[]>>;

function withoutDot(word: string): string {
  return word.replaceAll('\\', '/').replace(/^\.\//, '');
}

/** Whether the segment starts with `prefix`, as written or with any of its wrappers gone. */
export function matchesPrefix(segment: Segment, prefix: string): boolean {
  const patterns = prefix.trim().split(/\s+/).map(withoutDot);
  const startsAt = (words: readonly string[], start: number) =>
    patterns.every((pattern, index) => {
      const word = words[start + index];
      return word !== undefined && matchesWord(pattern, withoutDot(word));
    });
  const { program, path, args, written, spellings = [] } = segment;
  if (prefix.trim() === '') return false;
  if (startsAt([program, ...args], 0)) return true;
  const inPowerShell = spellings.length > 0 ? [[path, ...args], written, ...spellings] : [];
  if (inPowerShell.some((words) => startsAt(words, 0))) return true;
  // `bash ci/all.sh` runs the same script as `./ci/all.sh`.
  if (/^(?:ba|z|pw)?sh$/.test(program) && startsAt(args, 0)) return true;
  const programIndex = written.indexOf(path);
  return written.some((_, start) => start <= programIndex && startsAt(written, start));
}

/** Absent when no rule matches. */
export function kindsByRules(segment: Segment, rules: CommandRules): CommandKind[] | undefined {
  const kinds = COMMAND_KINDS.filter((kind) =>
    rules[kind]?.some((prefix) => matchesPrefix(segment, prefix)),
  );
  return kinds.length > 0 ? kinds : undefined;
}
