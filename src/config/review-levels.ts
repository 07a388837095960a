/** Gravest first. */
export const REVIEW_LEVELS = ['error', 'warning', 'note', 'off'] as const;
export type ReviewLevel = (typeof REVIEW_LEVELS)[number];

/** The lowest level that fails a review. `no-evidence` fails on errors, and on having no sessions. */
export const GATES = ['error', 'warning', 'note', 'no-evidence', 'never'] as const;
export type Gate = (typeof GATES)[number];

const OTHER_NAMES = new Map([
  ['fail', 'error'],
  ['warn', 'warning'],
  ['info', 'note'],
  ['notice', 'note'],
]);

/** People also say the verdicts' names, and other tools'. */
export function levelName(typed: string, nothing: 'off' | 'never'): string {
  const name = typed.trim().toLowerCase();
  return /^(off|never|none|false|no|ignore)$/.test(name)
    ? nothing
    : (OTHER_NAMES.get(name) ?? name);
}
