/** Learnings as people keep them in files: Markdown with YAML front matter. */
import { parseDocument } from 'yaml';
import { BackstoryError } from '../base/errors.js';
import { withFrontMatter } from '../base/front-matter.js';
import { asArray, asObject, isObject } from '../base/json.js';
import type { Learning } from '../store/memory/learning.js';
import type { LearningInput } from './input.js';

export interface WrittenLearning extends LearningInput {
  text: string;
  id?: string;
  status?: string;
  author?: string;
  /** The file and line, for messages. */
  place: string;
  /** Names in the front matter that mean nothing here. */
  unknown: string[];
}

const FENCE = /^---\s*$/;
/** A whole value, or a whole entry of a list. */
const CURLY_QUOTED =
  /(?=[‘“])(?<=^(?:[\w-]+:|\s*-) +(?:\[(?:[^\]]*,)? *)?)[‘“]([^‘’“”]*)[’”](?= *(?:$|,.*\]|\]))/g;
const KEYS = [
  'id',
  'kind',
  'status',
  'author',
  'tags',
  'category',
  'severity',
  'paths',
  'expires',
  'error',
  'deny-command',
  'deny-path',
  'warn',
  'text',
];
const ALIASES: Record<string, string> = {
  type: 'kind',
  tag: 'tags',
  path: 'paths',
  expiry: 'expires',
  'deny-commands': 'deny-command',
  'deny-paths': 'deny-path',
};

export function learningMarkdown(learning: Learning): string {
  const { id, kind, status, author, tags, category, severity, paths, expires, signature, guard } =
    learning;
  const guarding = {
    'deny-command': guard?.commands,
    'deny-path': guard?.paths,
    warn: guard?.action === 'warn' || undefined,
  };
  return withFrontMatter(
    {
      id,
      kind,
      status,
      author,
      tags,
      category,
      severity,
      paths,
      expires,
      error: signature,
      ...guarding,
    },
    learning.text,
  );
}

/** A file holds one learning, or several that each start with front matter. Without any, it is all text. */
export function parseLearnings(content: string, name: string): WrittenLearning[] {
  const lines = content.replace(/^\uFEFF/, '').split(/\r\n?|\n/);
  const first = lines.findIndex((line) => line.trim() !== '');
  if (first < 0) return [];
  const starts: number[] = [];
  for (let line = first; line < lines.length; line++) {
    if (
      !FENCE.test(lines[line] ?? '') ||
      !(line === first || opensLearning(lines.slice(line + 1, line + 4)))
    )
      continue;
    starts.push(line);
    line = closingFence(lines, line, name);
  }
  const preamble = lines.slice(0, starts[0]).join('\n').trim();
  if (starts.length === 0) return [{ text: preamble, place: name, unknown: [] }];
  if (preamble !== '')
    throw misread(`${name}, line ${first + 1}`, 'text comes before the front matter');

  return starts.map((start, position) => {
    const end = closingFence(lines, start, name);
    const body = lines.slice(end + 1, starts[position + 1]).join('\n');
    return learningFrom(
      frontMatter(lines.slice(start + 1, end), name, start + 1),
      body,
      `${name}, line ${start + 1}`,
    );
  });
}

/** Otherwise the dashes are a rule within the text. */
function opensLearning(next: readonly string[]): boolean {
  const key = /^([\w -]+):/.exec(next.find((line) => line.trim() !== '') ?? '')?.[1];
  return key !== undefined && KEYS.includes(canonical(key));
}

function closingFence(lines: readonly string[], start: number, name: string): number {
  const end = lines.findIndex((line, number) => number > start && /^(---|\.\.\.)\s*$/.test(line));
  if (end < 0) throw misread(`${name}, line ${start + 1}`, 'the front matter has no closing ---');
  return end;
}

function frontMatter(lines: readonly string[], name: string, offset: number): Map<string, unknown> {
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
    if (isObject(value))
      return new Map(Object.entries(asObject(value)).map(([key, each]) => [canonical(key), each]));
  } catch {
    throw misread(`${name}, line ${offset}`, 'a value in a list starts with *, and needs quotes');
  }
  throw misread(`${name}, line ${offset}`, 'the front matter is not a list of "name: value"');
}

function learningFrom(
  fields: ReadonlyMap<string, unknown>,
  body: string,
  place: string,
): WrittenLearning {
  const text = (key: string, value = fields.get(key)) => {
    if (value === undefined || value === null || typeof value === 'string')
      return value || undefined;
    throw misread(place, `${key} must be plain text`);
  };
  const list = (key: string) => {
    const value = fields.get(key);
    return (Array.isArray(value) ? asArray(value) : [value]).flatMap(
      (each) => text(key, each) ?? [],
    );
  };
  const [id, kind, status, author, category, severity, expires, error] = [
    'id',
    'kind',
    'status',
    'author',
    'category',
    'severity',
    'expires',
    'error',
  ].map((key) => text(key));
  return {
    ...{ id, kind, status, author, severity, place },
    // A file says all that there is, so what it leaves out is taken away.
    ...{ category: category ?? 'none', expires: expires ?? 'none', error: error ?? 'none' },
    ...{
      tags: list('tags'),
      paths: list('paths'),
      denyCommands: list('deny-command'),
      denyPaths: list('deny-path'),
    },
    warn: /^(true|yes|on)$/i.test(text('warn') ?? ''),
    text: [text('text') ?? [], body].flat().join('\n'),
    unknown: [...fields.keys()].filter((key) => !KEYS.includes(key)),
  };
}

function canonical(key: string): string {
  const name = key
    .trim()
    .replace(/([a-z])([A-Z])/g, '$1-$2')
    .toLowerCase()
    .replace(/[_ ]/g, '-');
  return Object.hasOwn(ALIASES, name) ? (ALIASES[name] ?? name) : name;
}

function misread(place: string, problem: string): BackstoryError {
  return new BackstoryError(`${place}: ${problem}.`, 'Correct it. Nothing was changed.');
}
