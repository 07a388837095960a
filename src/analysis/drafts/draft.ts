export const CATEGORIES = [
  'missing-context',
  'failure-loop',
  'wasted-effort',
  'environment',
  'workflow',
] as const;

export type Category = (typeof CATEGORIES)[number];

/** A learning that a session proposes, and that waits for a person. */
export interface Draft {
  origin: 'correction' | 'fix';
  text: string;
  category: Category;
  /** The ids of the events behind it, the most telling first. */
  events: string[];
  at: string;
  signature?: string;
  /** For a correction: what the agent had just done. */
  after?: string;
}
