/**
 * Windows allows a command line 32,767 characters. This much is for the arguments that grow with
 * the data. It holds on every system, so that all run the same commands.
 */
const ROOM = 24_000;
/** A space, and the quotation marks that an argument may get. */
const AROUND_AN_ARGUMENT = 3;

/** As many of the first items as one command can name, and at least one. */
export function firstThatFit<Item>(
  items: readonly Item[],
  argumentsOf: (item: Item) => readonly string[],
): Item[] {
  let used = 0;
  const end = items.findIndex((item) => {
    for (const argument of argumentsOf(item)) used += argument.length + AROUND_AN_ARGUMENT;
    return used > ROOM;
  });
  return items.slice(0, end === -1 ? undefined : Math.max(1, end));
}
