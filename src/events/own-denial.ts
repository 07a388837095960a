/** How our hooks begin when they stop a call. What follows quotes a lesson, and is not to be stored. */
export const STOPPED = 'Stopped by a team rule in Backstory:';
export const HELD = 'Held once by a lesson in Backstory, so that you read it first:';

/** An agent may put a few words of its own in front. */
const LONGEST_PREFACE = 80;

export function isOwnDenial(text: string): boolean {
  const start = text.slice(0, LONGEST_PREFACE + HELD.length).split('\n', 1)[0] ?? '';
  return start.includes(STOPPED) || start.includes(HELD);
}
