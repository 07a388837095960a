import {
  isMap,
  isNode,
  isScalar,
  LineCounter,
  parseDocument,
  visit,
  type Document,
  type ErrorCode,
  type Scalar,
} from 'yaml';
import { BackstoryError } from '../base/errors.js';
import { settingsSchema, type Settings } from './schema.js';
import { misreadText, NOT_UTF8, USE_QUOTES } from './yaml-pitfalls.js';

/** In place of the parser's messages, which speak to programmers. */
const PLAIN_WORDS: Partial<Record<ErrorCode, string>> = {
  BAD_DQ_ESCAPE: `a backslash is special inside double quotes; ${USE_QUOTES}`,
  DUPLICATE_KEY: 'this name is given twice; join the two',
  MULTIPLE_DOCS: '"---" starts a second document; remove it',
  UNEXPECTED_TOKEN: `YAML cannot read this; if it is text, ${USE_QUOTES}`,
};

export interface ParsedSettings {
  settings: Settings;
  warnings: string[];
}

/** Parses a YAML settings file. `name` is what messages call it. */
export function parseSettings(text: string, name: string): ParsedSettings {
  const lineCounter = new LineCounter();
  const document = parseDocument(withPlainSpacing(text), {
    schema: 'failsafe',
    lineCounter,
    prettyErrors: false,
    logLevel: 'error',
    uniqueKeys: (a, b) => String(a).toLowerCase() === String(b).toLowerCase(),
  });
  const place = (offset = 0) => `${name}, line ${lineCounter.linePos(offset).line}`;
  const fail = (offset: number | undefined, problem: string) =>
    new BackstoryError(
      `${place(offset)}: ${problem}.`,
      `Correct ${name}. Nothing is lost meanwhile.`,
    );

  if (text.includes('\0')) throw fail(0, NOT_UTF8);
  const [syntaxError] = document.errors;
  if (syntaxError) {
    throw fail(syntaxError.pos[0], PLAIN_WORDS[syntaxError.code] ?? syntaxError.message);
  }
  normalize(document);
  const misread = misreadText(document);
  if (misread) throw fail(misread.offset, misread.problem);

  const parsed = settingsSchema.safeParse(document.toJS() || {});
  if (!parsed.success) {
    const [{ path, message } = { path: [], message: 'is invalid' }] = parsed.error.issues;
    const node = document.getIn(path, true);
    const subject = path.filter((step) => typeof step === 'string').join('.') || 'the file';
    throw fail(isNode(node) ? node.range?.[0] : undefined, `${subject} ${message}`);
  }

  // Not an error, since a teammate's newer version may know the setting.
  const keys = isMap(document.contents) ? document.contents.items.map(({ key }) => key) : [];
  const warnings = keys
    .filter((key) => !Object.hasOwn(settingsSchema.shape, String(key)))
    .map((key) => `${place(key.range[0])}: "${String(key)}" is not a setting, and is ignored.`);
  return { settings: parsed.data, warnings };
}

/** Text copied from a web page has no-break spaces, which YAML takes as part of a name. */
function withPlainSpacing(text: string): string {
  return text
    .replace(/\r\n?/g, '\n')
    .replace(/^[ \u00a0-]*(?:\w+[ \u00a0]*:[ \u00a0]*)?/gm, (start) =>
      start.replaceAll('\u00a0', ' '),
    );
}

/** Names have no letter case, curly quotes are quotes, and a name with no value is not set. */
function normalize(document: Document): void {
  visit(document, {
    Pair(_, pair) {
      if (isScalar(pair.key)) pair.key.value = String(pair.key.value).toLowerCase();
      const isEmpty = pair.value === null || (isScalar(pair.value) && isBlank(pair.value));
      return isEmpty ? visit.REMOVE : undefined;
    },
    Scalar(_, scalar) {
      const quoted = /^[“‘„](.+)[”’“]$/.exec(String(scalar.value));
      if (quoted && scalar.type === 'PLAIN') scalar.value = quoted[1];
    },
  });
}

function isBlank({ value, tag, anchor }: Scalar): boolean {
  return !value && !tag && !anchor;
}
