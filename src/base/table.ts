/**
 * A map that survives JSON. Keys carry a prefix, so that a path or tool named `__proto__` or
 * `constructor` is a name like any other.
 */
export type Table<Value> = Record<`:${string}`, Value>;

export function lookUp<Value>(table: Table<Value>, name: string): Value | undefined {
  return table[`:${name}`];
}

export function put<Value>(table: Table<Value>, name: string, value: Value): void {
  table[`:${name}`] = value;
}

/** The entry of that name, which starts as `initial`. */
export function entry<Value>(table: Table<Value>, name: string, initial: Value): Value {
  return (table[`:${name}`] ??= initial);
}

export function rows<Value>(table: Table<Value>): [name: string, value: Value][] {
  return Object.entries(table).map(([key, value]) => [key.slice(1), value]);
}
