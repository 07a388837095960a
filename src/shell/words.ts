import type * as Bash from 'unbash';
import type { Word } from './segment.js';

type Place = Pick<Word, 'start' | 'end'>;

/** Maps positions in the script being read to positions in the whole command. */
export interface Source {
  exact: boolean;
  place(node: { pos: number; end: number }): Place;
}

function shiftedBy(offset: number): Source {
  return { exact: true, place: ({ pos, end }) => ({ start: offset + pos, end: offset + end }) };
}

export const WHOLE = shiftedBy(0);

/** The source of a script inside a word. Positions carry over only if no escape was decoded. */
export function innerSource({ start, end }: Place, script?: string): Source {
  const quotes = script === undefined ? -1 : end - start - script.length;
  if (quotes === 0 || quotes === 2) return shiftedBy(start + quotes / 2);
  return { exact: false, place: () => ({ start, end }) };
}

const MAY_EXPAND = /[$`*?[{(]/;

function isLiteral(part: Bash.WordPart): boolean {
  if (part.type === 'DoubleQuoted') return part.parts.every(isLiteral);
  return part.type === 'Literal' || part.type === 'SingleQuoted' || part.type === 'AnsiCQuoted';
}

export function toWord(node: Bash.Word, source: Source): Word {
  const { start, end } = source.place(node);
  const literal = !MAY_EXPAND.test(node.text) || (node.parts?.every(isLiteral) ?? true);
  return { value: node.value, literal, start, end };
}

export function heredocWord({ body, delimiter, operator }: Bash.HereDoc, source: Source): Word {
  const literal = delimiter?.quoted === true || (body.parts?.every(isLiteral) ?? true);
  let value = operator === '<<-' ? body.text.replace(/^\t+/gm, '') : body.text;
  if (!delimiter?.quoted) value = value.replace(/\\(?:([$`\\])|\n)/g, '$1');
  return { value, literal, ...source.place(body) };
}

/** The scripts of the command and process substitutions in a word. */
export function scriptsIn(node: { parts?: readonly Bash.WordPart[] | undefined }): Bash.Script[] {
  return (node.parts ?? []).flatMap((part) => {
    if (part.type === 'CommandExpansion' || part.type === 'ProcessSubstitution') {
      return part.script ?? [];
    }
    return part.type === 'DoubleQuoted' ? scriptsIn(part) : [];
  });
}
