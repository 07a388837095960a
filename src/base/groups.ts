export function inGroupsOf<Item>(size: number, items: readonly Item[]): Item[][] {
  const groups: Item[][] = [];
  for (let start = 0; start < items.length; start += size) {
    groups.push(items.slice(start, start + size));
  }
  return groups;
}

/** Maps so many items at a time: their questions to git travel together, in bounded memory. */
export async function mapInGroups<Item, Result>(
  size: number,
  items: Iterable<Item>,
  map: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const group of inGroupsOf(size, [...items])) {
    results.push(...(await Promise.all(group.map(map))));
  }
  return results;
}

export function distinct<Item>(items: Iterable<Item | undefined>): Item[] {
  return [...new Set(items)].filter((item) => item !== undefined);
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key) {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return groups;
}
