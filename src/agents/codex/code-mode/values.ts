/** What can be known of a script's values from its text alone. */
import type { Function as FunctionNode } from 'acorn';

export interface ScriptCall {
  tool: string;
  input: Value;
  /** False where it depends on a condition, or its error may have been caught. */
  isCertain: boolean;
}

/** Known only to have been made from the results of these calls. */
export class Unknown {
  constructor(readonly calls: readonly ScriptCall[] = []) {}
}

export class Helper {
  constructor(
    readonly node: FunctionNode,
    readonly scope: Scope,
  ) {}
}

export type Value = string | number | Value[] | Map<string, Value> | Helper | Unknown;

export class Scope {
  readonly names = new Map<string, Value>();

  constructor(private readonly outer?: Scope) {}

  ownerOf(name: string): Scope | undefined {
    return this.names.has(name) ? this : this.outer?.ownerOf(name);
  }

  get(name: string): Value {
    return this.ownerOf(name)?.names.get(name) ?? new Unknown();
  }
}

const LONGEST_TEXT = 4 * 1024 * 1024;

export function madeFrom(values: readonly Value[]): Unknown {
  const calls = new Set<ScriptCall>();
  // The set grows as it is walked, and so a list that holds itself does no harm.
  const reached = new Set(values);
  for (const value of reached) {
    if (value instanceof Unknown) for (const call of value.calls) calls.add(call);
    else if (Array.isArray(value) || value instanceof Map) {
      for (const inner of value.values()) reached.add(inner);
    }
  }
  return new Unknown([...calls]);
}

export function isPlain(value: Value | undefined): value is string | number {
  return typeof value === 'string' || typeof value === 'number';
}

export function joined(pieces: readonly Value[], separator = ''): Value {
  if (!pieces.every(isPlain)) return madeFrom(pieces);
  const length = pieces.reduce<number>((sum, piece) => sum + `${piece}${separator}`.length, 0);
  return length > LONGEST_TEXT ? new Unknown() : pieces.join(separator);
}

export function memberOf(owner: Value, key: Value): Value {
  if (!isPlain(key)) return madeFrom([owner]);
  if (owner instanceof Map) return owner.get(String(key)) ?? new Unknown();
  if (!Array.isArray(owner)) return madeFrom([owner]);
  return key === 'length' ? owner.length : (owner[Number(key)] ?? new Unknown());
}

/** The fields of a call's argument that are spelled out. Free text is given as `input`. */
export function spelledInput({ input }: ScriptCall): Record<string, string | number> {
  const fields: [string, Value][] = input instanceof Map ? [...input] : [['input', input]];
  return Object.fromEntries(
    fields.filter((field): field is [string, string | number] => isPlain(field[1])),
  );
}
