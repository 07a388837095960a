/** Learnings as people keep them in files: Markdown with YAML front matter. */
import {
  type FrontMatterItem,
  misread,
  readFrontMatter,
  withFrontMatter,
} from '../base/front-matter.js';
import { asArray } from '../base/json.js';
import type { Learning } from '../store/memory/learning.js';
import type { LearningInput } from './typed-values.js';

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
  'on-command',
  'when',
  'hold',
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
  'on-commands': 'on-command',
  'deny-commands': 'deny-command',
  'deny-paths': 'deny-path',
};

export function learningMarkdown(learning: Omit<Learning, 'status'> & { status?: string }): string {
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
      'on-command': learning.onCommands,
      when: learning.when,
      hold: learning.hold || undefined,
      ...guarding,
    },
    learning.text,
  );
}

/** A file holds one learning, or several that each start with front matter. Without any, it is all text. */
export function parseLearnings(content: string, name: string): WrittenLearning[] {
  return readFrontMatter(content, name, opensLearning).map(writtenLearning);
}

export function writtenLearning({ fields, body, place }: FrontMatterItem): WrittenLearning {
  const named = Object.entries(fields).map(([key, value]) => [canonical(key), value] as const);
  return learningFrom(new Map(named), body, place);
}

/** Otherwise the dashes are a rule within the text. */
function opensLearning(next: readonly string[]): boolean {
  const key = /^([\w -]+):/.exec(next.find((line) => line.trim() !== '') ?? '')?.[1];
  return key !== undefined && KEYS.includes(canonical(key));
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
  const isOn = (key: string) => /^(true|yes|on)$/i.test(text(key) ?? '');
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
    ...{ onCommands: list('on-command'), when: text('when') ?? 'none' },
    ...{ hold: isOn('hold'), warn: isOn('warn') },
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
