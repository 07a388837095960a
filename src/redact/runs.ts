/**
 * Makes a function that visits each long run of some ASCII characters. It probes backwards from
 * where the shortest run would end, so most of a text is never read. A visit returns the offset
 * from which to go on.
 */
export function runVisitor(character: RegExp, shortest: number) {
  const table = Uint8Array.from({ length: 128 }, (_, code) =>
    Number(character.test(String.fromCharCode(code))),
  );
  const inRun = (text: string, index: number) => {
    const code = text.charCodeAt(index);
    return code < 128 && table[code] === 1;
  };

  return (text: string, visit: (start: number, end: number) => number): void => {
    let start = 0;
    while (start + shortest <= text.length) {
      let end = start + shortest;
      let probe = end - 1;
      while (probe >= start && inRun(text, probe)) probe--;
      if (probe >= start) {
        start = probe + 1;
        continue;
      }
      while (end < text.length && inRun(text, end)) end++;
      start = visit(start, end);
    }
  };
}
