import { secretsInDotenv } from './known-secrets.js';

/** A line of a `.env` file or of `env`, perhaps behind a line number, a file name or a diff's sign. */
const VARIABLE_LINE =
  /^([ \t]{0,12}(?:[\w./-]{1,200}:)?(?:\d{1,7}[\t→:|] ?)?[-+#]? ?(?:export |declare -x )?)([A-Z][A-Z\d_]{0,99}=)("[^"\n]*"|'[^'\n]*'|\S+)(?=[ \t]*\r?$|[ \t]+#)/gm;

/** Hides the value of every variable that has a line to itself, whatever its name says. */
export function hideVariables(text: string): string {
  if (!text.includes('=')) return text;
  return text.replace(VARIABLE_LINE, (line, before: string, name: string, value: string) =>
    /^["']?\[REDACTED:[a-z-]+\]["']?$/.test(value) ? line : `${before}${name}[REDACTED:secret]`,
  );
}

/** The secrets among those values, which may turn up bare elsewhere. */
export function secretsInVariables(text: string): string[] {
  if (!text.includes('=')) return [];
  return Array.from(text.matchAll(VARIABLE_LINE)).flatMap(([, , name = '', value = '']) =>
    secretsInDotenv(name + value),
  );
}
