import { findBuiltIn } from './built-in.js';
import { seeingThroughColour } from './colour-codes.js';
import { type Finder, maskMarkers, replaceSpans } from './spans.js';
import { termFinders } from './terms.js';
import { patternFinders, secretFinders } from './user-rules.js';

/** Replaces secrets with `[REDACTED:kind]`, keeping their context, the lines and diff markers. */
export type Redact = (text: string) => string;

export interface RedactorOptions {
  /** Literal words, in any case and Unicode normal form. */
  terms?: readonly string[];
  /** Regular expressions in RE2 syntax. `^` and `$` match at each line. */
  patterns?: readonly string[];
  /** What an error calls each pattern, whose text may be secret. By default, its number. */
  patternNames?: readonly string[];
  /** Exact secret values. */
  secrets?: readonly string[];
  /** For what the caller cannot spell out. */
  finders?: readonly Finder[];
}

// A replacement can uncover a secret that was glued to it, so changed text is read again.
// The limit keeps the time linear.
const MAX_PASSES = 8;

function redactWith(finder: Finder): Redact {
  const find = seeingThroughColour(finder);
  return (original) => {
    let text = original;
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      const masked = maskMarkers(text);
      const findings = find(masked);
      if (findings.length === 0) break;
      const redacted = replaceSpans(text, masked, findings);
      if (redacted === text) break;
      text = redacted;
    }
    return text;
  };
}

export const redactBuiltIn: Redact = redactWith(findBuiltIn);

/** The built-in rules plus the user's own. Throws a `BackstoryError` for a bad pattern. */
export async function createRedactor(options: RedactorOptions = {}): Promise<Redact> {
  const known = [...secretFinders(options.secrets ?? []), ...(options.finders ?? [])];
  const own = [
    ...termFinders(options.terms ?? []),
    ...(await patternFinders(options.patterns ?? [], options.patternNames)),
  ];
  return redactWith((text) => {
    let findings = findBuiltIn(text, known);
    for (const find of own) {
      const more = find(text);
      if (more.length > 0) findings = findings.concat(more);
    }
    return findings;
  });
}
