import { BackstoryError } from '../base/errors.js';
import { literalFinder } from './literals.js';
import type { Finder, SecretSpan } from './spans.js';

/** A secret as it shows in plain text, in base64, inside JSON and inside a URL. */
function spellings(secret: string): string[] {
  const everywhere = [secret, Buffer.from(secret).toString('base64').replace(/=+$/, '')];
  if (/^[\w.-]+$/.test(secret)) return everywhere;
  const inUrl = new URLSearchParams({ s: secret }).toString().slice('s='.length);
  return [...everywhere, JSON.stringify(secret).slice(1, -1), inUrl, inUrl.replaceAll('+', '%20')];
}

/** Line by line, because a patch puts its markers between the lines of a secret. */
function distinctLines(secret: string): string[] {
  const lines = secret.split('\n').map((line) => line.trim());
  return lines.filter((line) => line.length >= 16 && !line.startsWith('-----'));
}

/** Every text that counts as this secret. */
export function spellingsOf(secret: string): string[] {
  const value = secret.trim();
  if (value === '') return [];
  return value.includes('\n') ? [...spellings(value), ...distinctLines(value)] : spellings(value);
}

export function secretFinders(secrets: readonly string[]): Finder[] {
  const literals = new Set(secrets.flatMap(spellingsOf));
  return literals.size > 0 ? [literalFinder('secret', literals)] : [];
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
    const findings: SecretSpan[] = [];
    const matcher = pattern.matcher(text);
    while (matcher.find()) {
      findings.push({ start: matcher.start(), end: matcher.end(), kind: 'pattern' });
    }
    return findings;
  });
}
