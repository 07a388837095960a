/** A regular-expression group that matches any of the patterns, which white space separates. */
export function anyOf(patterns: string): string {
  return `(?:${patterns.trim().split(/\s+/).join('|')})`;
}
