import { isSecret, kindOf, type Syntax } from './assigned-secret.js';
import { readValue, startsWithQuote, type Value } from './assigned-value.js';
import { LINE_BREAK, matchAt, QUOTE, type Rule } from './rule.js';
import { NAME_TRIGGERS, secrecyOf } from './secret-names.js';
import type { SecretSpan } from './spans.js';

const GAP = String.raw`[ \t]{0,40}`;
const CLOSE = String.raw`(?:${QUOTE}\]?|\*\*|\[\d{0,4}\])?`;
const NEW_LINE = String.raw`${LINE_BREAK}[-+]?${GAP}`;
const IS = String.raw`(?: (?:for|of|on) [\w.@ -]{1,40}?)? (?:is|was|to):? `;
/** A string that is no key, and not the first of a list. */
const WHOLE_STRING = String.raw`[@b]?["'\x60][^"'\x60\n]{1,500}["'\x60](?! ?[:=]| in |, ?["'])`;
const after = (before: string) => String.raw`(?<=${before}[\w.:/@-]{1,80})`;

/** What may stand between a name and its value. The first row that matches decides. */
const SEPARATORS: [example: string, Syntax, pattern: string][] = [
  ['${NAME:-value}', 'data', String.raw`:[-=]${after(String.raw`\$\{`)}`],
  ['${name:value}', 'data', String.raw`:(?![?+\s\d])${after(String.raw`\$\{`)}`],
  [
    '{Name:value Next:',
    'data',
    String.raw`:(?=[^\s:"']{1,200}(?: [A-Z]\w{0,40}:|\}))(?<=[{ ][A-Z]\w{1,60}:)`,
  ],
  [
    '[name] => value',
    'data',
    String.raw`\](?<=\[[\w-]{1,60}\])(?: => |=(?![=\s])(?<= -[fFd] \S{1,100}))`,
  ],
  ['["name"]=> string(5) "value"', 'code', String.raw`"\]=>(?:${NEW_LINE})?string\(\d{1,5}\) `],
  ['1) "name"⏎2) "value"', 'code', String.raw`"${NEW_LINE}\d{0,4}[02468]\) `],
  [':name "value"', 'code', String.raw` (?=")(?<=[\s{]:[\w-]{1,60} )`],
  [
    'put(NAME, "value")',
    'code',
    String.raw`, (?=")(?<=(?:put|set\w{0,12})\([\w.]{0,40}[A-Z_]{4,40}, )`,
  ],
  ['env("NAME", default="value")', 'code', String.raw`${QUOTE}, (?:default|fallback) ?[=:] ?`],
  ['name⏎= "value"', 'code', String.raw`${CLOSE}${NEW_LINE}(?:\?\?|\|\||=) `],
  ['name: Type = "value"', 'code', String.raw`(?:: ?[\w&[\]|?' ]{1,30}| string) = (?=${QUOTE})`],
  ['name == "value"', 'code', String.raw`${CLOSE}\)?${GAP}(?:[=!]==?|\|\||\?\?)${GAP}`],
  ['name[] = "value"', 'code', String.raw`\[\d{0,4}\] = (?=${QUOTE})`],
  [
    'name =⏎"value"',
    'code',
    String.raw`${CLOSE}(?:: ?\w{1,30})?${GAP}(?:=>|:?=|:|\|\||\?\?)${GAP}(?:[(\\]?${NEW_LINE}|\()(?=${WHOLE_STRING})`,
  ],
  ['name: |', 'data', String.raw`: [|>]-?${NEW_LINE}`],
  [
    'name = f("value")',
    'code',
    String.raw` :?= (?:\[\]byte|Buffer\.from|crypt|Secret\w{0,6}|String::from)\(`,
  ],
  ['name=value', 'tight', String.raw`(?:=|%3D)(?![ \t>])`],
  ['name: value', 'loose', String.raw`${CLOSE}${GAP}(?:=>|[:?]?=|:(?![:?])(?:\*\*(?= ))?)${GAP}`],
  [
    'name="Name" value="value"',
    'data',
    String.raw`(?:${QUOTE})?,?(?:${NEW_LINE}| )?(?:${QUOTE})?[vV]alue(?:${QUOTE})?[:=] ?`,
  ],
  ['<name>value</name>', 'data', String.raw`>(?:<!\[CDATA\[)?(?=[^<\n]{1,500}</)`],
  [
    'setenv("NAME", "value")',
    'code',
    String.raw`${QUOTE}(?<=\((?: |${NEW_LINE})?${QUOTE}(?:[A-Z\d_]{1,80}|[\w.-]{1,80}\.\w{1,40})${QUOTE}),(?:${NEW_LINE}|${GAP})`,
  ],
  [
    'put("name", "value")',
    'code',
    String.raw`${QUOTE}(?<=(?:[sS]et|put|add|append|[eE]nv|[hH]eader|[pP]roperty|option|config)\w{0,12}\( ?${QUOTE}[\w-]{1,80}${QUOTE}), ?`,
  ],
  [
    '["--name", "value"]',
    'data',
    String.raw`${after(`${QUOTE}--`)}${QUOTE},(?: |${NEW_LINE})?(?=${QUOTE}[^-])`,
  ],
  ['- --name⏎- value', 'data', String.raw`${after('- ["\']?--')}["']?${NEW_LINE}- (?!["']?-)`],
  ['<a name="name">value</a>', 'prose', String.raw`">(?=[^<\n]{1,500}</)`],
  ['name | value', 'prose', String.raw`(?<!\.[\w-]{1,80})\x60?${GAP}[|│┃]${GAP}`],
  ['setName("value")', 'code', String.raw`\((?<=(?:set|with|With|Set)\w{1,40}\()`],
  [
    'the name is "value"',
    'code',
    String.raw`${IS}(?<=(?:[pP]ass(?:word|phrase)|secret)\b.{1,50})(?=["'\x60][a-z][a-z -]{5,60}["'\x60])`,
  ],
  ['the name is value', 'prose', IS],
  [
    '--name value',
    'data',
    String.raw`(?=[ \t])${after(String.raw`(?:^|[\s"'])--`)}[ \t]{1,4}(?!-)`,
  ],
  [
    'set name value',
    'data',
    String.raw`(?= )${after('(?:ENV|setx|setenv|config(?:ure)? set|set -[gxU]{1,3}) ')} `,
  ],
  [
    'name "value"',
    'code',
    String.raw`${after(String.raw`(?:(?:^|\n)[-+]?${GAP}|#define )`)}[ \t]{1,40}(?=["'](?![a-z.]{4,40}/)[^\s"']{1,200}["'];?\r?(?:\n|$))`,
  ],
  ['name value', 'prose', String.raw`[ \t]{1,20}`],
];

const REST_OF_NAME = String.raw`[\w-]{1,60}(?![\w-])`;
const ASSIGNMENT = new RegExp(
  `(${REST_OF_NAME})(?:${SEPARATORS.map(([, , pattern]) => `(${pattern})`).join('|')})`,
  'y',
);
// Nearly every trigger fails here: a value needs a quote, a separator, or a digit or symbol in it.
const SIGNS_OF_A_VALUE = [
  String.raw`[^ \t.,;)\n]|, "`, // a separator, or the next argument
  String.raw`${NEW_LINE}(?:[vV]alue|- |= |\?\?|\|\|)`, // the next line goes on
  String.raw`[ \t]{1,40}(?:[^A-Za-z]|[A-Za-z]{1,40}[^A-Za-z\s,.)]|[A-Za-z]{16})`, // no plain word
  String.raw`[ \t]{1,40}(?:is|was|to|for|of|on|string) `, // a word that links
  String.raw`(?= )${after('(?:--|ENV |set |setx |setenv )')}`, // an option or a setting
];
const MIGHT_ASSIGN = new RegExp(
  `(?<=, |and )password |${REST_OF_NAME}(?:${SIGNS_OF_A_VALUE.join('|')})`,
  'y',
);
const START_OF_NAME = /(?<=(?<!\\|%\w?)([\w-]{0,60}))/y;
const SPACED_QUALIFIER = /(?<=\b(?:api|access|secret|private|license) )/iy;

function withoutFullStop(value: Value): Value {
  return value.quoted ? value : { ...value, text: value.text.replace(/[.?:]$/, '') };
}

// Past this length a harmless value is skipped, not searched for further names.
const LONG_VALUE = 200;

function findAssignment(source: string, at: number, findings: SecretSpan[]): number {
  if (!matchAt(MIGHT_ASSIGN, source, at)) return at;
  const match = matchAt(ASSIGNMENT, source, at);
  if (!match) return at;
  const [whole, restOfName = '', ...separators] = match as (string | undefined)[];
  const nameEnd = at + restOfName.length;
  const syntax = SEPARATORS[separators.findIndex((found) => found !== undefined)]?.[1];
  const valueStart = at + (whole?.length ?? 0);
  if (!syntax || (syntax === 'code' && !startsWithQuote(source, valueStart))) return nameEnd;

  const nameStart = at - (matchAt(START_OF_NAME, source, at)?.[1]?.length ?? 0);
  const name = source.slice(nameStart, nameEnd).replace(/^-+/, '');
  const isSpaced = /^key$/i.test(name) && matchAt(SPACED_QUALIFIER, source, nameStart);
  const secrecy = isSpaced ? 'token' : secrecyOf(name);
  const read = secrecy && readValue(source, valueStart);
  if (!read) return nameEnd;

  const value = syntax === 'prose' ? withoutFullStop(read) : read;
  const end = value.start + value.text.length;
  if (!isSecret({ source, name, nameStart, secrecy, syntax, value })) {
    return value.text.length > LONG_VALUE && !value.quoted ? end : nameEnd;
  }
  findings.push({ start: value.start, end, kind: kindOf(name, secrecy) });
  return end;
}

/** A value under a secret's name, in any configuration format, language or sentence. */
export const ASSIGNMENT_RULE: Rule = { triggers: NAME_TRIGGERS, apply: findAssignment };
