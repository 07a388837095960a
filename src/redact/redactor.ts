import { findBuiltIn } from './built-in.js';
import { maskMarkers, replaceSpans, type Finder, type SecretSpan } from './spans.js';
import { termFinders } from './terms.js';
import { patternFinders, secretFinders } from './user-rules.js';

const ESCAPE = '\u001b';
const COLOUR_CODE = new RegExp(String.raw`${ESCAPE}\[[\d;]{0,40}[mK]`, 'g');

/** Carries a finding in the plain text over to the coloured one, leaving its codes outside. */
function inColouredText(finding: SecretSpan, offsets: Uint32Array): SecretSpan {
  const start = offsets[finding.start] ?? 0;
  const last = offsets[finding.end - 1] ?? start - 1;
  return { start, end: last + 1, kind: finding.kind };
}

/** Tools such as grep and jq put colour codes between a name and its value, or inside a token. */
function seeingThroughColour(find: Finder): Finder {
  return (text) => {
    if (!text.includes(ESCAPE)) return find(text);
    const plain = text.replace(COLOUR_CODE, '');
    // A code can also be all that parts a token from the word before it.
    const spaced = text.replace(COLOUR_CODE, (code) => ' '.repeat(code.length));

    const offsets = new Uint32Array(plain.length);
    let kept = 0;
    for (let index = 0; index < text.length; index++) {
      const code = text[index] === ESCAPE && spaced[index] === ' ';
      if (code) while (!/[mK]/.test(text.charAt(index))) index++;
      else offsets[kept++] = index;
    }
    return [...find(plain).map((finding) => inColouredText(finding, offsets)), ...find(spaced)];
  };
}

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
