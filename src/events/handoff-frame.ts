/** How a handoff's brief is known again when it comes back as a prompt. */

export const BRIEF_OPENING = 'Backstory handoff from session';
export const TOPIC_LABEL = 'Topic:';
export const BRIEF_ENDING = 'End of the handoff.';

const HEAD = String.raw`${BRIEF_OPENING} (\S+)\s+${TOPIC_LABEL} (.*)`;
const TO_ENDING = String.raw`[^]*?\n[ \t]*${BRIEF_ENDING}`;
/** A brief that was cut short ends with its last heading, entry or quotation. */
const TO_LAST_ENTRY = String.raw`[^]*\n(?:##|-|>) .*`;
const BRIEF = new RegExp(`${HEAD}(?:${TO_ENDING}|${TO_LAST_ENTRY})`, 'g');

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
