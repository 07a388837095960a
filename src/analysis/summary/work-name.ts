import { oneLine, shortenAtWord } from '../../base/text.js';

/** What a session says of itself. An index record is one. */
export interface Described {
  /** The name that a person gave it. */
  title?: string;
  /** Of its plan. */
  heading?: string;
  /** Those of its commits that describe work, oldest first. */
  made?: readonly { subject: string }[];
  intent: string;
}

export const LONGEST_NAME = 120;

/**
 * What a piece of work is called, given its sessions oldest first and the subject under which it
 * was merged. A prompt comes last: it was typed to an agent, and the others were written for a reader.
 */
export function workName(sessions: readonly Described[], mergedAs?: string): string {
  const candidates = [
    ...sessions.map(({ title }) => title),
    mergedAs,
    ...sessions.flatMap(({ heading, made }) => [heading, made?.[0]?.subject]),
    ...sessions.map(({ intent }) => intent),
  ];
  const name = candidates.find((candidate) => candidate?.trim());
  return shortenAtWord(oneLine(name ?? ''), LONGEST_NAME);
}
