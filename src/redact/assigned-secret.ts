import { isLabel, isReference, NAMES_A_SECRET, TYPE_OR_KEYWORD } from './about-secrets.js';
import type { Value } from './assigned-value.js';
import { matchAt } from './rule.js';
import { isVariableName, wordsOf, type Secrecy } from './secret-names.js';
import type { Kind } from './spans.js';
import { isTypeName, looksIssued, looksLikePassword, standsOut } from './stand-out.js';
import { isGenerated, isPlaceholder, isWordy, mixesLettersAndDigits } from './value-shapes.js';

/**
 * How a value is tied to its name, which decides what a bare word means.
 * - `data`: a bare word is a literal.
 * - `tight` (`a=b`) and `loose` (`a: b`, `a = b`): a bare word may be a literal or code.
 * - `field`: as `loose`, but the value has a field of its own beside the name.
 * - `code`: only a quoted string is a literal.
 * - `prose`: the value must look like a secret by itself.
 */
export type Syntax = 'field' | 'data' | 'tight' | 'loose' | 'code' | 'prose';

const EXPRESSION =
  /[&*!@-]{0,2}[A-Za-z_$][\w$]{0,60}(?:(?:\??\.|::|->)[A-Za-z_$][\w$]{0,60}){0,8}(?:!?\(|\[|<[A-Za-z]|\{)|[([{]|\/[\^([\\]/y;
const MEMBER = /^[&*!@-]{0,2}[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)+[!?.]?$/;
const IDENTIFIER = /^[&*!@-]{0,2}[A-Za-z_$][A-Za-z_$]*(?:\$\d)?[?!.:]?$/;
/** An argument with the rest of its call, a property of JSX, a name from the root namespace. */
const PIECE_OF_CODE =
  /^@?[A-Za-z_]+\)[.)]|^\{[A-Za-z_.]+$|^::[A-Z]|^[a-z]+\d?(?:_[a-z]+)*_(?:hash|digest)$/;
/** A comma that the next setting follows at once is in a list of settings, not of arguments. */
const END_OF_ARGUMENT = /\)|,(?![\w-]{1,40}\.[\w.-]{1,80}=)/y;
const AFTER_AN_OPTION =
  /(?<=(?:^|\s)(?:-D|--|--set(?:-string)? ["']?(?:\S{1,200},)?)[\w.-]{1,100})/y;
const END_OF_SENTENCE = /[.!]?[ \t]{0,4}(?:$|[\r\n])/y;
const TELLS_A_PASSWORD =
  /(?<=pass(?:word|phrase)[\w.@ -]{0,44} is |(?:user(?:name)?|login) \S{1,60}(?:,| and) password )/iy;
/** How the words end that say something about a password: wrong, required, too short. */
const DESCRIBES =
  /(?:e[dn]|ing|le|al|ct|id|nt|ive|ry|ly|ss|ous|ure|ty|ong|ow|ere|ion|s|ate|ic|lt|text|ete|[rs]et|ull|fe|red)$/;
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
  if (TYPE_OR_KEYWORD.test(text) || PIECE_OF_CODE.test(text)) return true;
  if (syntax === 'loose' && !isVariableName(name) && isTypeName(text)) return true;
  if (syntax === 'data') return MEMBER.test(text) && source[nameStart - 1] === '[';
  if (syntax === 'field' && /^[a-z]{5,}$/.test(text) && !NAMES_A_SECRET.test(text)) {
    return !matchAt(END_OF_SETTING, source, end) && !source.startsWith('</', end);
  }
  const expression = matchAt(EXPRESSION, source, value.start)?.[0];
  if (expression !== undefined) return !isVariable || !/\d/.test(text) || expression.includes('.');
  if (MEMBER.test(text)) return !isGenerated(text) && !(isVariable && /\d/.test(text));
  const isArgument = matchAt(END_OF_ARGUMENT, source, end) !== null;
  if (isVariable && !isArgument) return false;
  if (!IDENTIFIER.test(text)) {
    const isTerminated = isArgument || (syntax === 'loose' && source[end] === ';');
    return isTerminated && /^[A-Za-z_]+\d?$/.test(text);
  }
  if (isGenerated(text)) return false;
  if (isArgument || NAMES_A_SECRET.test(wordsOf(text))) return true;
  if (syntax === 'tight')
    return (
      text.length < 4 ||
      (source[nameStart - 1] === '.' && !matchAt(AFTER_AN_OPTION, source, nameStart))
    );
  const standsAlone =
    matchAt(START_OF_SETTING, source, nameStart) && matchAt(END_OF_SETTING, source, end);
  return !standsAlone || !(isVariableName(name) ? /^\w{4,}$/ : /^[a-z]{5,}$/).test(text);
}

/** Random characters of the whole keyboard, as WordPress and Django make them. */
function isLineNoise(text: string): boolean {
  return (
    text.length >= 24 && /[!#%^&*|~]/.test(text) && /\d|[a-z][A-Z]{2}/.test(text) && !isWordy(text)
  );
}

/** "The password is swordfish.", or a word in quotes beside a variable's name in a table. */
function isPlainPassword({ source, name, value }: Assignment): boolean {
  if (!/^[a-z]{8,}$/.test(value.text)) return false;
  if (value.quoted) return isVariableName(name);
  if (DESCRIBES.test(value.text)) return false;
  const endsSentence = matchAt(END_OF_SENTENCE, source, value.start + value.text.length) !== null;
  return endsSentence && matchAt(TELLS_A_PASSWORD, source, value.start) !== null;
}

export function isSecret(assignment: Assignment): boolean {
  const { source, name, secrecy, syntax, value } = assignment;
  const { text } = value;
  if (isPlaceholder(text) || isReference(source, name, value)) return false;
  // A test runner's verdict: `PASS: name`.
  if (name === 'PASS' && syntax !== 'tight' && !value.quoted) return false;
  if (syntax === 'prose') {
    if (TYPE_OR_KEYWORD.test(text)) return false;
    if (secrecy === 'password')
      return standsOut(text) || isGenerated(text) || isPlainPassword(assignment);
    return secrecy === 'token' && looksIssued(text);
  }
  if (value.quoted ? isLabel(name, text) : isCode(assignment)) return false;
  if (/^(?:pass|pw)$/i.test(name) && !value.quoted && /^[a-z]{6,}$/.test(text))
    return !DESCRIBES.test(text);
  if (secrecy === 'password') return text.length >= (value.quoted || syntax !== 'loose' ? 3 : 4);
  if (isGenerated(text)) return true;
  if (/_SALT$|_KEY$/.test(name) && value.quoted && isLineNoise(text)) return true;
  if (secrecy === 'hint' && /pass|secret|salt|jwt/i.test(name) && looksLikePassword(text))
    return true;
  if (secrecy === 'hint' || text.length < 8 || /[^!-~]/.test(text)) return false;
  return mixesLettersAndDigits(text) || (syntax === 'tight' && isVariableName(name));
}

export function kindOf(name: string, secrecy: Secrecy): Kind {
  if (secrecy === 'password') return /secret/i.test(name) ? 'secret' : 'password';
  return /token/i.test(name) ? 'token' : 'secret';
}
