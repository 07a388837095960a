import { commandsIn, lineAround, unquoted, type Command, type Word } from './command-line.js';
import { matchAt, type Rule } from './rule.js';
import { isVariableName, secrecyOf } from './secret-names.js';
import type { SecretSpan } from './spans.js';
import { looksSecret, standsOut } from './stand-out.js';
import { isLiteral } from './value-shapes.js';

// A command whose words say that it stores a secret or a setting, whatever the tool:
// `secret put`, `create secret`, `config:set`, `put-parameter`, `add-generic-password`.

const SECRET_NOUN = 'secrets?|password|passwd|credentials?|kv|keyring|keychain|vault|(?:go)?pass';
const SETTING_NOUN = 'env|vars?|variables?|config|(?:app)?settings|parameter|token|key|alias';
const VERB = 'set|put|add|create|update|insert|store|write|patch|change|reset|encrypt|import';
const NOUN = `${SECRET_NOUN}|${SETTING_NOUN}`;
const TRIGGERS = [
  ...['secret', 'pass', 'credential', 'kv ', 'vault', 'key'],
  ...['env', 'var', 'config', 'setting', 'param', 'token', 'alias'],
];

const IS_SUBCOMMAND = new RegExp(String.raw`(?<=(?:^|[\s:-])(?:app|go)?)(?:${NOUN})[ :-]`, 'y');
const HAS_VERB = new RegExp(String.raw`[ :-](?:${VERB})[ _-]`);
const ENDS_A_SUBCOMMAND = new RegExp(`(?:${VERB}|${NOUN})(?:[-_][a-z]+)?$`);
const SAYS_SET = new RegExp(
  String.raw` (?:[a-z]+[-:])?(?:(?:${NOUN})[ :-](?:versions? |generic |tool )?(?:${VERB})|(?:${VERB})[ -](?:[a-z]+-)?(?:${NOUN}))(?:[-_][a-z]+)?$`,
);
const OF_SECRETS = new RegExp(String.raw`\b(?:${SECRET_NOUN})\b`);
const MARKED_SECRET =
  /^(?:--(?:secret|sensitive|secure|masked)(?:=true)?|(?:--type=)?SecureString)$/;
/** A command has none of these, and a sentence soon has one. */
const ENGLISH =
  /^(?:the|an?|to|of|in|on|for|with|and|or|is|are|as|that|when|if|by|from|then|will|can|should|not|we|you|it)$/i;

const VALUE_OPTION =
  /^(?:--(?:[a-z]+-)?(?:value|string|body|data|text|plaintext|payload|binary)(?:=|$)|-[bw](?=["']|$)|-(?:Secret)?Value$)/;
const PAIR =
  /^(?:--(?:from-literal|set|settings|secrets?|env-vars)=)?\\?["']?([A-Za-z_][\w.:/-]*)=/;
const IS_A_NAME = /^[a-z][a-z\d]*(?:[-_./][a-z\d]+)+$|^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/;
const OPTION_OF_OTHER_PAIRS = /^--(?:from-(?:env-)?file|labels?|tags?)$/;
const PAIR_OF_AN_ID = /(?:version|sha|commit|revision|tag|id)=$/i;
const STAGE = /^(?:production|preview|development|staging)$/;
const NO_WORD: Word = { start: 0, text: '' };
/** Commands such as `tr` and `base64` between a value and the one that stores it. */
const MAX_FILTERS = 2;
const MAX_HEREDOC = 20_000;

/** The index of the word that completes the subcommand, and that subcommand. */
function subcommandOf(words: readonly Word[]): { last: number; phrase: string } | undefined {
  // Whether an option takes the next word is not known, so both readings are tried.
  let all = '';
  let withoutValues = '';
  for (const [index, { text }] of words.entries()) {
    if (text.startsWith('-')) continue;
    const isAfterOption = /^-[^=]+$/.test(words[index - 1]?.text ?? '');
    all = `${all.slice(-60)} ${text}`;
    if (!isAfterOption) withoutValues = `${withoutValues.slice(-60)} ${text}`;
    if (!ENDS_A_SUBCOMMAND.test(text)) continue;
    const phrase = SAYS_SET.exec(all) ?? SAYS_SET.exec(withoutValues);
    if (!phrase) continue;
    const before = phrase.input.slice(0, phrase.index).split(' ').at(-1) ?? '';
    if (!ENGLISH.test(before) && !/^[A-Z][a-z]+$/.test(before))
      return { last: index, phrase: phrase[0] };
  }
  return undefined;
}

function namesASecret(word: Word): boolean {
  const { text } = unquoted(word);
  const secrecy = /^[^-=\s][^=\s]*$/.test(text) ? secrecyOf(text) : undefined;
  return secrecy === 'password' || secrecy === 'token';
}

/** What `echo`, a here-string or a heredoc hands to a command. */
function inputOf(command: Command, text: string, lineEnd: number, filters = 0): Word[] {
  const input = command.input ? [unquoted(command.input)] : [];
  const echo = command.words.findIndex((word) => /^[-+@]?(?:echo|printf)$/.test(word.text));
  const printed = echo < 0 ? [] : command.words.slice(echo + 1).map((word) => unquoted(word));
  input.push(...printed.filter((word) => !/^-[neE]+$|^%s(?:\\n)?$/.test(word.text)));
  if (command.delimiter !== undefined) {
    const body = text.slice(lineEnd, lineEnd + MAX_HEREDOC);
    for (const { 0: line, index } of body.matchAll(/[^\r\n]+/g)) {
      if (line.replace(/^[-+]/, '').trim() === command.delimiter) break;
      input.push({ start: lineEnd + index, text: line });
    }
  }
  if (!command.source || filters > MAX_FILTERS) return input;
  return [...input, ...inputOf(command.source, text, lineEnd, filters + 1)];
}

/** What the words around a value say about it. */
interface Setting {
  phrase: string;
  /** The command stores secrets alone. */
  storesSecrets: boolean;
  /** It does, or it names one. */
  isNamed: boolean;
}

/** Whether an operand is the value, where the others are names, files and places. */
function isValueOperand(words: readonly Word[], index: number, setting: Setting): boolean {
  const { phrase, storesSecrets } = setting;
  const { text } = unquoted(words[index] ?? NO_WORD);
  const previous = words[index - 1] ?? NO_WORD;
  if (index > 0 && storesSecrets && standsOut(text) && !IS_A_NAME.test(text)) return true;
  const isLast = words[index + 1]?.text.startsWith('-') ?? true;
  if (!isLast || previous.text.startsWith('-') || STAGE.test(text)) return false;
  if (/^ (?:re)?set-\S{0,20}password$/.test(phrase)) return words.length === 1;
  if (namesASecret(previous)) return true;
  return (
    storesSecrets && (isVariableName(previous.text) || (index === 1 && phrase.endsWith('set')))
  );
}

/** A word in a value's place. If the place is not sure to hold a secret, its looks decide. */
interface Candidate {
  value: Word;
  isSure: boolean;
}

function candidateAt(
  words: readonly Word[],
  index: number,
  setting: Setting,
): Candidate | undefined {
  const word = words[index] ?? NO_WORD;
  const previous = words[index - 1]?.text ?? '';
  const isOption = word.text.startsWith('-');
  if (VALUE_OPTION.exec(previous)?.[0] === previous && !isOption) {
    return { value: unquoted(word), isSure: setting.isNamed };
  }
  const option = VALUE_OPTION.exec(word.text)?.[0];
  if (option !== undefined)
    return { value: unquoted(word, option.length), isSure: setting.isNamed };

  const pair = PAIR.exec(word.text)?.[0];
  if (pair !== undefined) {
    if (!setting.storesSecrets && PAIR_OF_AN_ID.test(pair)) return undefined;
    const isSure = setting.storesSecrets && !OPTION_OF_OTHER_PAIRS.test(previous);
    return { value: unquoted(word, pair.length), isSure };
  }
  if (isOption || /^--(?!secret$)[^=]+$/.test(previous)) return undefined;
  return { value: unquoted(word), isSure: isValueOperand(words, index, setting) };
}

function valuesAmong(words: readonly Word[], setting: Setting): Word[] {
  return words.flatMap((_, index) => {
    const candidate = candidateAt(words, index, setting);
    if (!candidate) return [];
    return candidate.isSure || looksSecret(candidate.value.text) ? [candidate.value] : [];
  });
}

function valuesOf(command: Command, text: string, lineEnd: number): Word[] {
  const subcommand = subcommandOf(command.words);
  if (!subcommand) return [];
  const rest = command.words.slice(subcommand.last + 1);
  const sentence = rest.findIndex((word) => ENGLISH.test(word.text));
  const isFed = command.input ?? command.source ?? command.delimiter;
  if (sentence >= 0 && !isFed && !rest.some((word) => /^--?\w/.test(word.text))) return [];
  const storesSecrets =
    OF_SECRETS.test(subcommand.phrase) ||
    command.words.some((word) => MARKED_SECRET.test(word.text));
  const isNamed = storesSecrets || rest.some(namesASecret);
  const input = inputOf(command, text, lineEnd).filter((word) => isNamed || looksSecret(word.text));
  return [...input, ...valuesAmong(rest, { phrase: subcommand.phrase, storesSecrets, isNamed })];
}

function valuesIn(line: Word, text: string, isNested = false): Word[] {
  if (!HAS_VERB.test(line.text)) return [];
  const lineEnd = line.start + line.text.length;
  return commandsIn(line).flatMap((command) => [
    ...valuesOf(command, text, lineEnd),
    // The command of `ssh host "…"`, or one in a string of JSON or YAML.
    ...(isNested ? [] : command.words.flatMap((word) => valuesIn(unquoted(word), text, true))),
  ]);
}

function findSetValues(text: string, at: number, findings: SecretSpan[]): number {
  if (!matchAt(IS_SUBCOMMAND, text, at)) return at;
  const line = lineAround(text, at);
  let end = line.start + line.text.length;
  for (const { start, text: value } of valuesIn(line, text)) {
    end = Math.max(end, start + value.length);
    if (value.length < 4 || !isLiteral(value) || /^@|^fileb?:|^value$/.test(value)) continue;
    findings.push({ start, end: start + value.length, kind: 'secret' });
  }
  return end;
}

export const SECRET_SETTER_RULE: Rule = { triggers: TRIGGERS, apply: findSetValues };
