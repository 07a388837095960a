/** Lenient access to JSON whose shape an agent decides and may change in any release. */
export type JsonObject = Readonly<Record<string, unknown>>;

const EMPTY: JsonObject = {};

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : EMPTY;
}

export function asArray(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** Above any time in milliseconds, and low enough that a sum of several is still exact. */
const MAX_COUNT = 1e13;

export function asCount(value: unknown): number | undefined {
  const isCount = typeof value === 'number' && Number.isInteger(value) && value >= 0;
  return isCount && value <= MAX_COUNT ? value : undefined;
}

/** NaN for anything else. `Number` would throw for some objects. */
export function asNumber(value: unknown): number {
  return typeof value === 'number' ? value : NaN;
}

const CANONICAL_TIME =
  /^2\d{3}-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])T([01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/;
const LATEST_TIME = Date.UTC(9999, 0);

/** A date in any usual spelling, or milliseconds, as `Date#toISOString` writes it. */
export function asTime(value: unknown): string | undefined {
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  if (typeof value === 'string' && CANONICAL_TIME.test(value)) return value;
  const date = new Date(value);
  return date.getTime() >= 0 && date.getTime() < LATEST_TIME ? date.toISOString() : undefined;
}

/** Any depth can be parsed, but a few thousand levels overflow the stack of what handles it next. */
export const MAX_NESTING = 500;

/** Undefined when the text is not JSON. What is nested too deeply is replaced by a mark. */
export function parseJson(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    if (text.length > 2 * MAX_NESTING && isContainer(value)) cutNesting(value, MAX_NESTING);
    return value;
  } catch {
    return undefined;
  }
}

function cutNesting(container: Record<string, unknown>, levelsLeft: number): void {
  for (const name in container) {
    const inner = container[name];
    if (!isContainer(inner)) continue;
    if (levelsLeft > 1) cutNesting(inner, levelsLeft - 1);
    else container[name] = '[cut]';
  }
}

function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}
