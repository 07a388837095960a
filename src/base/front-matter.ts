import { Document, parseDocument, visit } from 'yaml';
import { BackstoryError } from './errors.js';
import { asObject, isObject, type JsonObject } from './json.js';

const FENCE = /^---\s*$/m;
/** Reading mends what people type, line by line, and leaves text in double quotes alone. */
const NEEDS_QUOTES = /^[‘“]|\n/;

/** A whole value, or a whole entry of a list. */
const CURLY_QUOTED =
  /(?=[‘“])(?<=^(?:[\w-]+:|\s*-) +(?:\[(?:[^\]]*,)? *)?)[‘“]([^‘’“”]*)[’”](?= *(?:$|,.*\]|\]))/g;

export interface FrontMatterItem {
  /** Every value is text, or a list or map of texts. */
  fields: JsonObject;
  body: string;
  /** The file and line, for messages. */
  place: string;
}

/** Markdown with YAML front matter. Fields that say nothing are left out. */
export function withFrontMatter(fields: object, text: string): string {
  const said = Object.entries(fields).filter(
    ([, value]) =>
      value !== undefined && value !== null && !(Array.isArray(value) && value.length === 0),
  );
  // In the body, a rule of dashes could be read as the start of another item.
  const isBodySafe = !FENCE.test(text);
  const document = new Document({ ...Object.fromEntries(said), ...(!isBodySafe && { text }) });
  visit(document, {
    Scalar(_, scalar) {
      if (NEEDS_QUOTES.test(String(scalar.value))) scalar.type = 'QUOTE_DOUBLE';
    },
  });
  const head = document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
  return `---\n${head}---\n${isBodySafe && text !== '' ? `\n${text}\n` : ''}`;
}

/**
 * Reads a file as people save it. One without front matter is all body. Later dashes are a rule
 * within the text, unless `opensItem` says from the lines after them that another item starts.
 */
export function readFrontMatter(
  content: string,
  name: string,
  opensItem: (next: readonly string[]) => boolean = () => false,
): FrontMatterItem[] {
  const lines = content.replace(/^\uFEFF/, '').split(/\r\n?|\n/);
  const first = lines.findIndex((line) => line.trim() !== '');
  if (first < 0) return [];
  const starts: number[] = [];
  for (let line = first; line < lines.length; line++) {
    if (!FENCE.test(lines[line] ?? '')) continue;
    if (line !== first && !opensItem(lines.slice(line + 1, line + 4))) continue;
    starts.push(line);
    line = closingFence(lines, line, name);
  }
  const preamble = lines.slice(0, starts[0]).join('\n').trim();
  if (starts.length === 0) return [{ fields: {}, body: preamble, place: name }];
  if (preamble !== '')
    throw misread(`${name}, line ${first + 1}`, 'text comes before the front matter');

  return starts.map((start, position) => {
    const end = closingFence(lines, start, name);
    return {
      fields: fieldsOf(lines.slice(start + 1, end), name, start + 1),
      body: lines.slice(end + 1, starts[position + 1]).join('\n'),
      place: `${name}, line ${start + 1}`,
    };
  });
}

function closingFence(lines: readonly string[], start: number, name: string): number {
  const end = lines.findIndex((line, number) => number > start && /^(---|\.\.\.)\s*$/.test(line));
  if (end < 0) throw misread(`${name}, line ${start + 1}`, 'the front matter has no closing ---');
  return end;
}

function fieldsOf(lines: readonly string[], name: string, offset: number): JsonObject {
  const yaml = lines
    // An editor's curly quotes would become part of a pattern, which then fits nothing.
    .map((line) => line.replace(CURLY_QUOTED, (_, quoted: string) => JSON.stringify(quoted)))
    // A glob that starts with a star would be read as a YAML alias.
    .map((line) => line.replace(/^((?:[\w-]+:|\s*-) +)(\*[^'"]*)$/, "$1'$2'"))
    .join('\n');
  const document = parseDocument(yaml, {
    schema: 'failsafe',
    prettyErrors: false,
    logLevel: 'error',
  });
  const [error] = document.errors;
  if (error)
    throw misread(
      `${name}, line ${offset + yaml.slice(0, error.pos[0]).split('\n').length}`,
      error.message,
    );
  try {
    const value: unknown = document.toJS({ maxAliasCount: 0 }) || {};
    if (isObject(value)) return asObject(value);
  } catch {
    throw misread(`${name}, line ${offset}`, 'a value in a list starts with *, and needs quotes');
  }
  throw misread(`${name}, line ${offset}`, 'the front matter is not a list of "name: value"');
}

export function misread(place: string, problem: string): BackstoryError {
  return new BackstoryError(`${place}: ${problem}.`, 'Correct it. Nothing was changed.');
}
