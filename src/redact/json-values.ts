import { isObject, parseJson } from '../base/json.js';
import type { Redact } from './redactor.js';
import { secrecyOf } from './secret-names.js';

const HIDDEN = '[REDACTED:secret]';
/** Deeper than any agent nests, and far from the end of the stack. */
const MAX_DEPTH = 200;

/** Redacts every text in a JSON value, decoded and with the context that its place gives it. */
export function redactJson(value: unknown, redact: Redact, depth = 0): unknown {
  if (depth > MAX_DEPTH) return HIDDEN;
  const inner = (item: unknown) => redactJson(item, redact, depth + 1);
  if (typeof value === 'string') return redactText(value, redact, inner);
  if (Array.isArray(value)) {
    // A private key in a patch is a list of lines, of which none is recognised alone.
    return (isLines(value) ? redact(value.join('\n')).split('\n') : value).map(inner);
  }
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([name, item]) => [
    redact(name),
    isSecretByName(name, item, redact) ? HIDDEN : inner(item),
  ]);
  return Object.fromEntries(entries);
}

/** Tool calls and their results are often JSON within a string, whose escapes hide line breaks. */
function redactText(text: string, redact: Redact, inner: (item: unknown) => unknown): string {
  const nested = /^\s*[[{]/.test(text) ? parseJson(text) : undefined;
  if (nested === undefined) return redact(text);
  const redacted = JSON.stringify(inner(nested));
  return redacted === JSON.stringify(nested) ? redact(text) : redacted;
}

function isLines(items: unknown[]): items is string[] {
  return (
    items.length > 1 && items.every((item) => typeof item === 'string' && !item.includes('\n'))
  );
}

function isSecretByName(name: string, item: unknown, redact: Redact): boolean {
  if (typeof item !== 'string' || secrecyOf(name) === undefined) return false;
  const pair = JSON.stringify({ [name]: item });
  return redact(pair) !== pair;
}
