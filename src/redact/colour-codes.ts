import type { Finder, SecretSpan } from './spans.js';

const ESCAPE = '\u001b';
const COLOUR_CODE = new RegExp(String.raw`${ESCAPE}\[[\d;]{0,40}[mK]`, 'g');

/** Carries a finding in the plain text over to the coloured one, leaving its codes outside. */
function inColouredText(finding: SecretSpan, offsets: Uint32Array): SecretSpan {
  const start = offsets[finding.start] ?? 0;
  const last = offsets[finding.end - 1] ?? start - 1;
  return { start, end: last + 1, kind: finding.kind };
}

/** Tools such as grep and jq put colour codes between a name and its value, or inside a token. */
export function seeingThroughColour(find: Finder): Finder {
  return (text) => {
    if (!text.includes(ESCAPE)) return find(text);
    const plain = text.replace(COLOUR_CODE, '');
    // A code can also be all that parts a token from the word before it.
    const spaced = text.replace(COLOUR_CODE, (code) => ' '.repeat(code.length));

    const offsets = new Uint32Array(plain.length);
    let kept = 0;
    for (let index = 0; index < text.length; index++) {
      const code = text[index] === ESCAPE && spaced[index] === ' ';
      if (code) while (!/[mK]/.test(text.charAt(index))) index++;
      else offsets[kept++] = index;
    }
    return [...find(plain).map((finding) => inColouredText(finding, offsets)), ...find(spaced)];
  };
}
