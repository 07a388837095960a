/** `*` stands for any text. Each piece is taken at its first chance, which needs no backtracking. */
export function matchesWord(pattern: string, word: string): boolean {
  const [first = '', ...pieces] = pattern.split('*');
  const last = pieces.pop();
  if (last === undefined) return word === first;
  if (!word.startsWith(first)) return false;
  let position = first.length;
  for (const piece of pieces) {
    const found = word.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return word.slice(position).endsWith(last);
}
