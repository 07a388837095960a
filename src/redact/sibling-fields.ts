import { isSecret, kindOf } from './assigned-secret.js';
import { readValue } from './assigned-value.js';
import { LINE_LEAD, lineStartOf, matchAt, type Rule } from './rule.js';
import { NAME_TRIGGERS, secrecyOf } from './secret-names.js';
import type { SecretSpan } from './spans.js';

// A secret's name in one field of a record, and its value in another: a variable of a container or
// of Terraform, a parameter of CloudFormation, a property in XML.

const NAME = /(?<=([\w-]{0,60}))[\w-]{1,60}(?![\w-])/y;
const NAMING_FIELD = String.raw`(?:name|key|id)\\?["']?[ \t]{0,20}[:=>][ \t]{0,20}\\?["']?`;
const AFTER_NAMING_FIELD = new RegExp(String.raw`(?<=${NAMING_FIELD}[\w./:-]{0,80})`, 'iy');
/** The type of a resource, which its own name follows: `resource "x_secret" "db" {`. */
const OPENS_A_RESOURCE = /" "[\w-]{1,80}" \{/y;
const OPENS_A_BLOCK = /\\?["']?[ \t]?[:=]?[ \t]?\{|:[ \t]{0,9}(?=\r?\n)/y;
const ENDS_THE_NAME = /\\?["'<]|[ \t]{0,9}(?:[,\r\n]|\\n|$)/y;
const VALUE_FIELD =
  /(?:(?<![\w./-])|(?<=<[\w-]{1,30}))(?:(?:parameter|string|secret|plaintext|default|current|initial)_?)?(?:value|default)\\?["']?[ \t]{0,20}[:=>][ \t]{0,20}(?:[|>]-?\r?\n[-+]?[ \t]{1,80})?(?=\S)/i;
/** Outside of strings, these end a record or begin the next. */
const BORDER = new RegExp(
  String.raw`[{}]|/>|</[\w-]+>\s*</|\n[-+ ]?[ \t]*- |\n@@|\n---|(?<![\w./-])(?:parameter)?${NAMING_FIELD}`,
  'i',
);
const LEAD = new RegExp(`${LINE_LEAD}(?:- )?`, 'y');
const REACH = 400;

function indentAt(text: string, at: number): number {
  return matchAt(LEAD, text, lineStartOf(text, at, REACH))?.[0].length ?? 0;
}

/** Where the value starts, if its field comes later in the record whose lines have this indent. */
function valueAfter(text: string, from: number, leastIndent: number): number | undefined {
  const field = VALUE_FIELD.exec(text.slice(from, from + REACH));
  if (!field) return undefined;
  const between = text.slice(from, from + field.index);
  if (BORDER.test(between.replace(/= "[^"\n]*"/g, '='))) return undefined;
  for (const { index } of between.matchAll(/\n(?![-+ ]?\r?\n)/g)) {
    if (indentAt(text, from + index + 1) < leastIndent) return undefined;
  }
  return from + field.index + field[0].length;
}

/** Sorted keys and some formatters put the value first. */
function valueBefore(text: string, nameStart: number): number | undefined {
  const from = Math.max(0, nameStart - REACH);
  const before = text.slice(from, nameStart).replace(/[\w"'\\]+[ \t]*[:=>][^:=>\n]*$/, '');
  const record = before.split(BORDER).at(-1) ?? '';
  const field = VALUE_FIELD.exec(record);
  if (!field) return undefined;
  const start = from + before.length - record.length + field.index + field[0].length;
  return indentAt(text, start) === indentAt(text, nameStart) ? start : undefined;
}

function findInRecord(source: string, at: number, findings: SecretSpan[]): number {
  const match = matchAt(NAME, source, at);
  if (!match) return at;
  const nameStart = at - (match[1]?.length ?? 0);
  const nameEnd = at + match[0].length;
  const block =
    matchAt(OPENS_A_BLOCK, source, nameEnd) ?? matchAt(OPENS_A_RESOURCE, source, nameEnd);
  const isNamed =
    matchAt(ENDS_THE_NAME, source, nameEnd) && matchAt(AFTER_NAMING_FIELD, source, nameStart);
  if (!block && !isNamed) return nameEnd;

  const name = source.slice(nameStart, nameEnd);
  const secrecy = secrecyOf(name);
  if (!secrecy) return nameEnd;
  const indent = indentAt(source, nameStart);
  const start = block
    ? valueAfter(source, nameEnd + block[0].length, indent + 1)
    : (valueAfter(source, nameEnd, indent) ?? valueBefore(source, nameStart));
  const value = start === undefined ? undefined : readValue(source, start);
  if (value && isSecret({ source, name, nameStart, secrecy, syntax: 'field', value })) {
    const end = value.start + value.text.length;
    findings.push({ start: value.start, end, kind: kindOf(name, secrecy) });
  }
  return nameEnd;
}

export const SIBLING_FIELD_RULE: Rule = { triggers: NAME_TRIGGERS, apply: findInRecord };
