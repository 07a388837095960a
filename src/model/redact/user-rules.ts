import { BackstoryError } from '../../git/errors.js';
import type { Finder, Finding, Kind } from './findings.js';

export function escapeRegExp(literal: string): string {
  return literal.replace(/[\\^$.*+?()[\]{}|/]/g, String.raw`\$&`);
}

/** Finds every occurrence, overlapping ones too, so that no tail of a literal is left. */
function literalFinder(kind: Kind, sources: string[], flags: string): Finder {
  const pattern = new RegExp(sources.join('|'), flags);
  return (text) => {
    const findings: Finding[] = [];
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      findings.push({ start: match.index, end: pattern.lastIndex, kind });
      const [firstCharacter = ' '] = match[0];
      pattern.lastIndex = match.index + firstCharacter.length;
    }
    return findings;
  };
}

function longestFirst(literals: readonly string[]): string[] {
  const distinct = new Set(literals.map((literal) => literal.trim()).filter(Boolean));
  return [...distinct].sort((a, b) => b.length - a.length);
}

/** Matches a character whether its accents are composed or not. */
function eitherNormalForm(character: string): string {
  const decomposed = character.normalize('NFD');
  if (decomposed === character) return escapeRegExp(character);
  return `(?:${escapeRegExp(character)}|${escapeRegExp(decomposed)})`;
}

export function termFinders(terms: readonly string[]): Finder[] {
  const sources = longestFirst(terms.map((term) => term.normalize('NFC'))).map((term) =>
    term
      .split(/\s+/)
      .map((word) => Array.from(word, eitherNormalForm).join(''))
      .join(String.raw`\s+`),
  );
  return sources.length > 0 ? [literalFinder('term', sources, 'giu')] : [];
}

/** A secret as it shows in plain text, inside JSON and inside a URL. */
function spellings(secret: string): string[] {
  const inUrl = new URLSearchParams({ s: secret }).toString().slice('s='.length);
  return [secret, JSON.stringify(secret).slice(1, -1), inUrl, inUrl.replaceAll('+', '%20')];
}

export function secretFinders(secrets: readonly string[]): Finder[] {
  // Line by line, because a patch puts its markers between the lines of a secret.
  const lines = longestFirst(secrets.flatMap((secret) => secret.split('\n')));
  const wholes = longestFirst(secrets);
  const distinctLines = lines.filter((line) => line.length >= 16 && !line.startsWith('-----'));
  const sources = longestFirst([...wholes.flatMap(spellings), ...distinctLines]).map(escapeRegExp);
  return sources.length > 0 ? [literalFinder('secret', sources, 'g')] : [];
}

export async function patternFinders(
  patterns: readonly string[],
  names: readonly string[] = [],
): Promise<Finder[]> {
  if (patterns.length === 0) return [];
  const { RE2JS, RE2JSSyntaxException } = await import('re2js');

  function compile(source: string, index: number) {
    try {
      return RE2JS.compile(source, RE2JS.MULTILINE);
    } catch (error) {
      if (!(error instanceof RE2JSSyntaxException)) throw error;
      // The library's own message quotes the pattern, which may be secret.
      throw new BackstoryError(
        `Redaction pattern ${names[index] ?? index + 1} is not valid: ${error.getDescription()}.`,
        'Correct or remove it. Patterns use RE2 syntax, which has no lookaround or backreferences.',
      );
    }
  }

  return patterns.map(compile).map((pattern) => (text) => {
    const findings: Finding[] = [];
    const matcher = pattern.matcher(text);
    while (matcher.find()) {
      findings.push({ start: matcher.start(), end: matcher.end(), kind: 'pattern' });
    }
    return findings;
  });
}
