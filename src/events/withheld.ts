/** Stands for words that are not stored. */
export const WITHHELD = '[withheld]';

const PRIVATE_REQUEST = /^(?:git[- ])?backstory +private[.!]?$/i;

/** A person keeps one prompt out of the record by starting or ending it with `[private]`. */
export function isMarkedPrivate(prompt: string): boolean {
  const typed = prompt.trim();
  // `values[private]` is code.
  return /^\[private\]/i.test(typed) || /(?<![\w\]])\[private\][.!?]?$/i.test(typed.slice(-20));
}

/** Typed as a whole prompt, this withholds the session. */
export function asksForPrivacy(prompt: string): boolean {
  return PRIVATE_REQUEST.test(prompt.trim());
}
