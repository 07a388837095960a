import { readValue, startsWithQuote, type Value } from './assigned-value.js';
import type { Finding, Kind } from './findings.js';
import { matchAt, type Rule } from './rule.js';
import { isVariableName, NAME_TRIGGERS, type Secrecy, secrecyOf, wordsOf } from './secret-names.js';
import { isGenerated, isPlaceholder, mixesLettersAndDigits } from './value-shapes.js';

/**
 * How a value is tied to its name, which decides what a bare word means.
 * - `data`: a bare word is a literal.
 * - `tight` (`a=b`) and `loose` (`a: b`, `a = b`): a bare word may be a literal or code.
 * - `code`: only a quoted string is a literal.
 * - `prose`: the value must look like a secret by itself.
 */
type Syntax = 'data' | 'tight' | 'loose' | 'code' | 'prose';

const QUOTE = String.raw`\\{0,7}["'\x60]`;
const GAP = String.raw`[ \t]{0,40}`;
const CLOSE = String.raw`(?:${QUOTE}\]?|\*\*|\[\d{0,4}\])?`;
const NEW_LINE = String.raw`(?:\r?\n|(?:\\r)?\\n)[-+]?${GAP}`;
const after = (before: string) => String.raw`(?<=${before}[\w.:/@-]{1,80})`;

/** What may stand between a name and its value. The first row that matches decides. */
const SEPARATORS: [example: string, Syntax, pattern: string][] = [
  ['${NAME:-value}', 'data', String.raw`:[-=]${after(String.raw`\$\{`)}`],
  ['name: Type = "value"', 'code', String.raw`(?:: ?[\w&[\]|?' ]{1,30}| string) = (?=${QUOTE})`],
  ['name == "value"', 'code', String.raw`${CLOSE}\)?${GAP}(?:[=!]==?|\|\||\?\?)${GAP}`],
  ['name: |', 'data', String.raw`: [|>]-?${NEW_LINE}`],
  ['name=value', 'tight', String.raw`(?:=|%3D)(?![ \t>])`],
  ['name: value', 'loose', String.raw`${CLOSE}${GAP}(?:=>|[:?]?=|:(?!:)(?:\*\*(?= ))?)${GAP}`],
  [
    'name="Name" value="value"',
    'data',
    String.raw`(?:${QUOTE})?,?(?:${NEW_LINE}| )?(?:${QUOTE})?[vV]alue(?:${QUOTE})?[:=] ?`,
  ],
  ['<name>value</name>', 'data', String.raw`>(?:<!\[CDATA\[)?(?=[^<\n]{1,500}</)`],
  ['setenv("NAME", "value")', 'code', String.raw`${QUOTE}(?<=\(${QUOTE}[\w-]{1,80}${QUOTE}), ?`],
  ['setName("value")', 'code', String.raw`\((?<=(?:set|with|With|Set)\w{1,40}\()`],
  ['the name is value', 'prose', String.raw`(?: (?:for|of|on) [\w.@ -]{1,40}?)? (?:is|was|to):? `],
  [
    '--name value',
    'data',
    String.raw`(?=[ \t])${after(String.raw`(?:^|[\s"'])--`)}[ \t]{1,4}(?!-)`,
  ],
  ['set name value', 'data', String.raw`(?= )${after('(?:ENV|setx|setenv|config(?:ure)? set) ')} `],
  ['name value', 'prose', String.raw`[ \t]{1,20}`],
];

const REST_OF_NAME = String.raw`[\w-]{1,60}(?![\w-])`;
const ASSIGNMENT = new RegExp(
  `(${REST_OF_NAME})(?:${SEPARATORS.map(([, , pattern]) => `(${pattern})`).join('|')})`,
  'y',
);
// Nearly every trigger fails here: a value needs a quote, a separator, or a digit or symbol in it.
const MIGHT_ASSIGN = new RegExp(
  String.raw`${REST_OF_NAME}(?:[^ \t.,;)\n]|${NEW_LINE}[vV]alue|[ \t]{1,40}(?:[^A-Za-z]|[A-Za-z]{1,40}[^A-Za-z\s,.)]|[A-Za-z]{16}|(?:is|was|to|for|of|on|string) )|(?= )${after('(?:--|ENV |set |setx |setenv )')})`,
  'y',
);
const START_OF_NAME = /(?<=(?<!\\|%\w?)([\w-]{0,60}))/y;
const SPACED_QUALIFIER = /(?<=\b(?:api|access|secret|private|license) )/iy;

const EXPRESSION =
  /[&*!@-]{0,2}[A-Za-z_$][\w$]{0,60}(?:(?:\??\.|::|->)[A-Za-z_$][\w$]{0,60}){0,8}(?:!?\(|\[|<[A-Za-z]|\{)|[([{]|\/[\^([\\]/y;
const MEMBER = /^[&*!@-]{0,2}[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)+[!?.]?$/;
const IDENTIFIER = /^[&*!@-]{0,2}[A-Za-z_$][A-Za-z_$]*[?!.:]?$/;
const TYPE_OR_KEYWORD =
  /^(?:string|str|text|varchar|bytes|u?int\d*|integer|number|bool|boolean|any|unknown|object|never|void|required|optional|default|inherit|hidden|value|input|base64|utf-?8|sha\d+)$/i;
const NAMES_A_SECRET = /\b(?:pass(?:word|wd|phrase)?s?|pwd?|secrets?|tokens?|keys?)\b/;
const END_OF_SETTING = /[ \t]{0,40}(?:$|[\r\n]|\\[rn]| #)/y;
const START_OF_SETTING = /(?<=(?:^|\n|\\n)[-+]?[ \t]{0,40}(?:- |\d{1,6}[→\t:] *)?[\w.]{0,80})/y;

interface Assignment {
  source: string;
  name: string;
  nameStart: number;
  secrecy: Secrecy;
  syntax: Syntax;
  value: Value;
}

/** Whether a bare value is a variable, a type or a call rather than the secret itself. */
function isCode({ source, name, nameStart, syntax, value }: Assignment): boolean {
  const { text } = value;
  const end = value.start + text.length;
  const isVariable = syntax === 'tight' && isVariableName(name);
  if (TYPE_OR_KEYWORD.test(text)) return true;
  if (syntax === 'data') return false;
  const expression = matchAt(EXPRESSION, source, value.start)?.[0];
  if (expression !== undefined) return !isVariable || !/\d/.test(text) || expression.includes('.');
  if (MEMBER.test(text)) return !isGenerated(text) && !(isVariable && /\d/.test(text));
  const isArgument = /[,)]/.test(source.charAt(end));
  if (isVariable && !isArgument) return false;
  if (!IDENTIFIER.test(text)) {
    const isTerminated = isArgument || (syntax === 'loose' && source[end] === ';');
    return isTerminated && /^[A-Za-z_]+\d?$/.test(text);
  }
  if (isGenerated(text)) return false;
  if (isArgument || NAMES_A_SECRET.test(wordsOf(text))) return true;
  if (syntax === 'tight') return text.length < 4 || source[nameStart - 1] === '.';
  const standsAlone =
    matchAt(START_OF_SETTING, source, nameStart) && matchAt(END_OF_SETTING, source, end);
  return !standsAlone || !(isVariableName(name) ? /^\w{4,}$/ : /^[a-z]{5,}$/).test(text);
}

/** Whether a string is about the secret, as a form's label or a constant's own name is. */
function isLabel({ name, value }: Assignment): boolean {
  if (/[^A-Za-z\s_.,:?!'-]/.test(value.text) && !/ .* .* /.test(value.text)) return false;
  const words = wordsOf(value.text);
  if (words !== '' && ` ${wordsOf(name)} `.includes(` ${words} `)) return true;
  return /^[A-Z].* |[:.?] ?$/.test(value.text) && NAMES_A_SECRET.test(words);
}

/** Whether a word in a sentence looks like a password rather than the sentence going on. */
function standsOut(text: string): boolean {
  if (text.length < 6 || /[\s()[\]{}=/]/.test(text) || TYPE_OR_KEYWORD.test(text)) return false;
  if (/^[A-Za-z]+-\d+$|^\d+-?[a-z]+$|^v?\d+\.\d|\.[a-z]{1,4}(?::\d+)?$/.test(text)) return false;
  return mixesLettersAndDigits(text) || /\w[!@#$%^&]\w|^\d+$/.test(text);
}

function isSecret(assignment: Assignment): boolean {
  const { name, secrecy, syntax, value } = assignment;
  const { text } = value;
  if (isPlaceholder(text)) return false;
  // A test runner's verdict: `PASS: name`.
  if (name === 'PASS' && syntax !== 'tight' && !value.quoted) return false;
  if (syntax === 'prose') {
    if (secrecy === 'password') return standsOut(text) || isGenerated(text);
    return secrecy === 'token' && isGenerated(text);
  }
  if (value.quoted ? isLabel(assignment) : isCode(assignment)) return false;
  if (secrecy === 'password') return text.length >= (value.quoted || syntax !== 'loose' ? 3 : 4);
  if (isGenerated(text)) return true;
  if (secrecy === 'hint' || text.length < 8 || /\s/.test(text)) return false;
  return mixesLettersAndDigits(text) || (syntax === 'tight' && isVariableName(name));
}

function kindOf(name: string, secrecy: Secrecy): Kind {
  if (secrecy === 'password') return /secret/i.test(name) ? 'secret' : 'password';
  return /token/i.test(name) ? 'token' : 'secret';
}

function withoutFullStop(value: Value): Value {
  return value.quoted ? value : { ...value, text: value.text.replace(/[.?:]$/, '') };
}

// Past this length a harmless value is skipped, not searched for further names.
const LONG_VALUE = 200;

function findAssignment(source: string, at: number, findings: Finding[]): number {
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
