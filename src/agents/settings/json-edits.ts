/**
 * Edits that touch no text but their own, so that a removal undoes an insertion to the byte.
 * jsonc-parser's `modify` lays out the neighbouring lines again, and drops comments.
 */
import { createScanner, type Node } from 'jsonc-parser';
import type { JsonDocument } from './json-document.js';

const DEFAULT_INDENT = '  ';
const LINE_BREAK = /\r\n|\r|\n/;

/** Adds `value` at the end of a list, or under `name` at the end of an object. */
export function append(document: JsonDocument, container: Node, value: unknown, name?: string) {
  const { text } = document;
  const closing = endOf(container) - 1;
  const last = container.children?.at(-1);
  const contentEnd = text.slice(0, closing).trimEnd().length;
  const endsInComma = last !== undefined && commaFrom(text, endOf(last)) !== undefined;
  const ownIndent = indentAt(text, container.offset);
  const indent =
    last && startsLine(text, last) ? indentAt(text, last.offset) : ownIndent + indentUnit(document);

  const isInline = isOneLine(text, last ? container : document.root);
  const label = name === undefined ? '' : `${JSON.stringify(name)}:${isInline ? '' : ' '}`;
  const item = isInline
    ? label + JSON.stringify(value)
    : lineBreakOf(text) + indent + label + laidOut(document, value, indent);

  if (isBlank(document, container)) {
    const beforeClosing = isInline ? '' : lineBreakOf(text) + ownIndent;
    return document.spliced(container.offset + 1, closing, item + beforeClosing);
  }
  if (!last || endsInComma) {
    return document.spliced(contentEnd, contentEnd, endsInComma ? `${item},` : item);
  }
  // A comment after the last item stays beside that item.
  const comments = text.slice(endOf(last), contentEnd);
  return document.spliced(endOf(last), contentEnd, `,${comments}${item}`);
}

export function replace(document: JsonDocument, node: Node, value: unknown): JsonDocument {
  const { text } = document;
  const replacement = LINE_BREAK.test(textOf(text, node))
    ? laidOut(document, value, indentAt(text, node.offset))
    : JSON.stringify(value);
  return document.spliced(node.offset, endOf(node), replacement);
}

/** Removes a value, with its name, its comma and the space that led up to it. */
export function remove(document: JsonDocument, node: Node): JsonDocument {
  const { text } = document;
  const item = node.parent?.type === 'property' ? node.parent : node;
  const siblings = item.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(item) - 1];
  const next = siblings[siblings.indexOf(item) + 1];
  if (next && text.slice(endOf(item), next.offset).trim() === ',') {
    return document.spliced(item.offset, next.offset);
  }

  const ownComma = commaFrom(text, endOf(item));
  const rest = ownComma === undefined ? '' : text.slice(endOf(item), ownComma);
  const end = ownComma === undefined ? endOf(item) : ownComma + 1;
  let start = text.slice(0, item.offset).trimEnd().length;
  // Without its line break, a comment above would swallow what follows the item.
  const endsLine = /^[ \t]*[\r\n]/.test(rest + text.slice(end));
  if (!endsLine && endsInLineComment(text.slice(0, start))) start = item.offset;

  const earlierComma = previous && commaFrom(text, endOf(previous));
  if (ownComma !== undefined || earlierComma === undefined) {
    return document.spliced(start, end, rest);
  }
  return document.spliced(earlierComma, end, text.slice(earlierComma + 1, start));
}

/** An object or list with nothing in it, not even a comment. */
export function isBlank({ text }: JsonDocument, node: Node): boolean {
  return /^[[{]\s*[\]}]$/.test(textOf(text, node));
}

export function textOf(text: string, node: Node): string {
  return text.slice(node.offset, endOf(node));
}

export function endOf(node: Node): number {
  return node.offset + node.length;
}

/** Where the comma is, if one comes next. */
function commaFrom(text: string, offset: number): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function endsInLineComment(text: string): boolean {
  const scanner = createScanner(text);
  while (scanner.getPosition() < text.length) scanner.scan();
  return text.startsWith('//', scanner.getTokenOffset());
}

function laidOut(document: JsonDocument, value: unknown, indent: string): string {
  const lines = JSON.stringify(value, null, indentUnit(document));
  return lines.replaceAll('\n', lineBreakOf(document.text) + indent);
}

function isOneLine(text: string, node: Node): boolean {
  return Boolean(node.children?.length) && !LINE_BREAK.test(textOf(text, node));
}

function lineBreakOf(text: string): string {
  return LINE_BREAK.exec(text)?.[0] ?? '\n';
}

function indentUnit({ text, root }: JsonDocument): string {
  const first = root.children?.find((child) => startsLine(text, child));
  return (first && indentAt(text, first.offset)) || DEFAULT_INDENT;
}

function startsLine(text: string, node: Node): boolean {
  return lineUpTo(text, node.offset).trim() === '';
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(lineUpTo(text, offset))?.[0] ?? '';
}

function lineUpTo(text: string, offset: number): string {
  const before = text.slice(0, offset);
  return before.slice(Math.max(before.lastIndexOf('\n'), before.lastIndexOf('\r')) + 1);
}
