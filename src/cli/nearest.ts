/** The name that was probably meant, if any is close. */
export function nearest(typed: string, names: readonly string[]): string | undefined {
  const word = typed.toLowerCase();
  const allowed = Math.max(1, Math.floor(word.length / 3));
  const [closest] = names
    .map((name) => ({ name, slips: slipsBetween(word, name) }))
    .filter(({ name, slips }) => slips <= allowed || (word.length > 2 && name.startsWith(word)))
    .sort((a, b) => a.slips - b.slips);
  return closest?.name;
}

/** How many letters were added, dropped, replaced or swapped with a neighbour. */
function slipsBetween(typed: string, name: string): number {
  const table: number[][] = [];
  const at = (row: number, column: number) => table[row]?.[column] ?? Infinity;
  for (let row = 0; row <= typed.length; row++) {
    const cells = [row];
    table.push(cells);
    for (let column = 1; column <= name.length; column++) {
      const isSame = typed[row - 1] === name[column - 1];
      const isSwap = typed[row - 1] === name[column - 2] && typed[row - 2] === name[column - 1];
      const replaced = at(row - 1, column - 1) + (isSame ? 0 : 1);
      const swapped = isSwap ? at(row - 2, column - 2) + 1 : Infinity;
      cells.push(Math.min(at(row - 1, column) + 1, at(row, column - 1) + 1, replaced, swapped));
    }
  }
  return at(typed.length, name.length);
}
