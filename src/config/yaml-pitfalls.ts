/** Valid YAML that means something else than was typed. A term lost this way would be stored. */
import { isScalar, visit, type Document, type Node, type Scalar } from 'yaml';

export const USE_QUOTES = 'put it in single quotes';
export const NOT_UTF8 = 'this is not UTF-8 text; save the file as UTF-8';

export interface Misreading {
  offset: number | undefined;
  problem: string;
}

export function misreadText(document: Document): Misreading | undefined {
  const found: Misreading[] = [];
  const note = (node: Node, problem: string) => found.push({ offset: node.range?.[0], problem });
  const noteSign = (node: Node, sign: string) =>
    note(node, `"${sign}" is special at the start of a text; ${USE_QUOTES}`);

  visit(document, {
    Alias(_, alias) {
      if (!alias.resolve(document)) noteSign(alias, '*');
    },
    Scalar(_, scalar) {
      const sign = swallowingSign(scalar);
      if (sign) noteSign(scalar, sign);
      if (String(scalar.value).includes('\uFFFD')) note(scalar, NOT_UTF8);
    },
  });
  const terms = document.getIn(['redact', 'terms'], true);
  if (isScalar(terms) && terms.type === 'PLAIN' && String(terms.value).includes(',')) {
    note(terms, `write several terms as [a, b]; if it is one term, ${USE_QUOTES}`);
  }
  return found[0];
}

/** The sign that made YAML take the text for a tag, an anchor or a comment. */
function swallowingSign({ value, tag, anchor, comment }: Scalar): string | undefined {
  if (tag?.startsWith('!')) return '!';
  if (value) return undefined;
  if (anchor) return '&';
  return /^\S/.test(comment ?? '') ? '#' : undefined;
}
