import { isMap, isNode, isScalar, LineCounter, parseDocument, visit, type Document } from 'yaml';
import { BackstoryError } from '../git/errors.js';
import { settingsSchema, type Settings } from './schema.js';

export interface ParsedSettings {
  settings: Settings;
  warnings: string[];
}

/** Parses a YAML settings file. `name` is what messages call it. */
export function parseSettings(text: string, name: string): ParsedSettings {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { schema: 'failsafe', lineCounter, prettyErrors: false });
  const place = (offset = 0) => `${name}, line ${lineCounter.linePos(offset).line}`;
  const fail = (offset: number | undefined, problem: string) =>
    new BackstoryError(
      `${place(offset)}: ${problem}.`,
      `Correct ${name}. Nothing is lost meanwhile.`,
    );

  const [syntaxError] = document.errors;
  if (syntaxError) throw fail(syntaxError.pos[0], syntaxError.message);
  normalize(document);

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

/** Names are matched in any letter case, and a name with nothing after it is not set. */
function normalize(document: Document): void {
  visit(document, {
    Pair(_, pair) {
      if (isScalar(pair.key)) pair.key.value = String(pair.key.value).toLowerCase();
      const isEmpty = pair.value === null || (isScalar(pair.value) && !pair.value.value);
      return isEmpty ? visit.REMOVE : undefined;
    },
  });
}
