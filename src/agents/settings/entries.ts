/** Puts our entries into a settings document, and takes them out again. */
import { getNodeValue, type Node } from 'jsonc-parser';
import { isDeepStrictEqual } from 'node:util';
import type { JsonPath, JsonSettingsFile, SettingsEntry } from '../hook-setup.js';
import type { JsonDocument } from './json-document.js';
import { append, endOf, isBlank, remove, replace, textOf } from './json-edits.js';

type Wanted = Pick<JsonSettingsFile, 'entries' | 'findOurs'>;

/** The objects and lists that were there, empty, before our entries were: their text, by path. */
export type Blanks = Record<string, string>;

/** Adds what is missing and updates what is old. Entries that only newer versions write stay. */
export function addEntries(original: JsonDocument, file: Wanted): JsonDocument {
  let document = original;
  for (const entry of file.entries) {
    if (entry.as === 'default' && document.find(entry.path)) continue;
    // A list may hold several texts of ours, and each stands only for itself.
    const isThis = (path: JsonPath) =>
      typeof entry.value !== 'string' || document.find(path)?.value === entry.value;
    const ours = file
      .findOurs(document.value)
      .filter((path) => startsWith(path, entry.path) && isThis(path));
    const depth = entry.path.length + (entry.as === 'item' ? 1 : 0);
    const peers = file.entries.filter((other) => sharesPlace(entry, other));
    const kept = ours.filter((path) => path.length === depth).slice(0, peers.length);
    const own = kept[peers.indexOf(entry)];
    const node = own && document.find(own);
    if (!node) document = addEntry(document, entry);
    else if (!holds(node, entry.value)) document = replace(document, node, entry.value);

    // Last first, so that the positions of the others hold.
    for (const path of ours.filter((each) => !kept.includes(each)).reverse()) {
      document = removeAt(document, path, {});
    }
  }
  return document;
}

/** Objects of ours in one list are told apart by their order. */
function sharesPlace(entry: SettingsEntry, other: SettingsEntry): boolean {
  if (typeof entry.value === 'string') return other === entry;
  return isDeepStrictEqual(entry.path, other.path);
}

/** Also removes what that leaves empty, except for `blanks`, which get their old text back. */
export function removeEntries(original: JsonDocument, file: Wanted, blanks: Blanks): JsonDocument {
  return file
    .findOurs(original.value)
    .reduceRight((document, path) => removeAt(document, path, blanks), original);
}

export function blanksIn(document: JsonDocument, { entries }: Wanted): Blanks {
  const blanks: Blanks = {};
  for (const entry of entries) {
    for (let length = 0; length <= entry.path.length; length++) {
      const path = entry.path.slice(0, length);
      const node = document.find(path);
      if (node && isBlank(document, node)) blanks[keyOf(path)] = textOf(document.text, node);
    }
  }
  return blanks;
}

function addEntry(document: JsonDocument, { path, as, value }: SettingsEntry): JsonDocument {
  let container = document.root;
  for (const [depth, name] of path.entries()) {
    const node = document.find(path.slice(0, depth + 1));
    if (!node) {
      const missing = nested(path.slice(depth + 1), as === 'item' ? [value] : value);
      return append(document, container, missing, name);
    }
    const place = `"${path.slice(0, depth + 1).join('.')}"`;
    const isLast = depth === path.length - 1;
    if (isLast && as === 'property') {
      throw document.problemAt(node.offset, `${place} is already used for something else`);
    }
    if (node.type !== (isLast ? 'array' : 'object')) {
      throw document.problemAt(node.offset, `${place} must be ${isLast ? 'a list' : 'an object'}`);
    }
    container = node;
  }
  return append(document, container, value);
}

function removeAt(original: JsonDocument, path: JsonPath, blanks: Blanks): JsonDocument {
  const node = original.find(path);
  if (!node) return original;
  const document = remove(original, node);

  const parentPath = path.slice(0, -1);
  const parent = document.find(parentPath);
  if (!parent || !isBlank(document, parent)) return document;
  const before = blanks[keyOf(parentPath)];
  if (before === undefined && parent !== document.root) {
    return removeAt(document, parentPath, blanks);
  }
  return document.spliced(parent.offset, endOf(parent), before ?? '{}');
}

function holds(node: Node, value: unknown): boolean {
  // The parser's objects have no prototype, which a strict comparison counts as a difference.
  return isDeepStrictEqual(structuredClone(getNodeValue(node)), value);
}

function nested(names: readonly string[], value: unknown): unknown {
  return names.reduceRight((inner, name) => ({ [name]: inner }), value);
}

function startsWith(path: JsonPath, start: JsonPath): boolean {
  return start.every((step, position) => path[position] === step);
}

function keyOf(path: JsonPath): string {
  return JSON.stringify(path);
}
