/** How a handoff's brief is known again when it comes back as a prompt. */

export const BRIEF_OPENING = 'Backstory handoff from session';
export const TOPIC_LABEL = 'Topic:';
export const BRIEF_ENDING = 'End of the handoff.';

/** An agent may cut a prompt short, so the ending may be missing. */
const BRIEF = new RegExp(
  String.raw`${BRIEF_OPENING} (\S+)\s+${TOPIC_LABEL} (.*)[^]*?(?:\n[ \t]*${BRIEF_ENDING}|$)`,
  'g',
);

/** What is stored in a brief's place. */
export const CONTINUATION = /^.*\n\n\[Continued from session (\S+)\]$/gm;

/**
 * No person typed a brief. Stored whole, it would also put one session's words into another, out
 * of reach of `private` and `purge`.
 */
export function withoutBriefs(prompt: string): string {
  return prompt.replace(BRIEF, (_brief, session: string, topic: string) => {
    return `${topic.trim().replaceAll('\\@', '@')}\n\n[Continued from session ${session}]`;
  });
}

/** The sessions whose briefs a stored prompt held, each as `<agent>/<id>`. */
export function sessionsContinuedIn(prompt: string): string[] {
  return [...prompt.matchAll(CONTINUATION)].flatMap(([, session]) => session ?? []);
}
