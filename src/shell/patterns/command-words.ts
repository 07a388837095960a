/** The parts of a guard's command pattern. It needs no shell parser, so hooks may load it. */
export interface CommandWords {
  /** Absent when there are only flags. */
  program: string | undefined;
  operands: string[];
  flags: string[];
}

const WORD = /(?:"[^"]*"|'[^']*'|\S)+/g;
const QUOTED = /"([^"]*)"|'([^']*)'/g;

/** As in a shell, quotes keep words together. */
export function commandWords(pattern: string): CommandWords {
  const words = (pattern.match(WORD) ?? []).map((word) => word.replace(QUOTED, '$1$2'));
  const [program, ...operands] = words.filter((word) => !isFlag(word));
  return { program, operands, flags: words.filter(isFlag) };
}

/** Such a pattern is matched on the whole text of a command line. */
export function isTextPattern(pattern: string): boolean {
  return pattern.startsWith('*');
}

export function isFlag(word: string): boolean {
  return word.startsWith('-');
}

export function lastPart(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function withoutLeadingDot(path: string): string {
  return path.replace(/^(?:\.\/)+(?=.)/, '');
}
