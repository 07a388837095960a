const CITATION = / ?\[(S\d+(?:\s*[,;]\s*S\d+)*)\]/g;

/** Turns `[S2]` into `[2]`, and takes out each citation of a source that the model was not given. */
export function checkCitations(text: string, sourceCount: number) {
  const cited = new Set<number>();
  let invented = 0;
  const checked = text.replace(CITATION, (_whole, labels: string) => {
    const numbers = (labels.match(/\d+/g) ?? []).map(Number);
    const real = numbers.filter((number) => number >= 1 && number <= sourceCount);
    invented += numbers.length - real.length;
    for (const number of real) cited.add(number);
    return real.length > 0 ? ` [${real.join(', ')}]` : '';
  });
  return { text: checked.trim(), cited, invented };
}
