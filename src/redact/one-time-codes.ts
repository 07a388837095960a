import { matchAt, patternRule, type Rule } from './rule.js';
import type { SecretSpan } from './spans.js';

// Secrets that are only digits or plain words, so that nothing but their name gives them away.

const PURPOSE =
  'one[- _]?time|verification|verify|security|confirmation|log[- ]?in|sign[- ]?in|auth(?:entication|enticator|orization)?|access|sms|mfa|2fa|two[- _]?factor|t?otp|token|device|user|pairing|activation|reset|digit|pin';
const CODE_NAME = String.raw`(?:(?<=(?:${PURPOSE})[- _]?)code|(?<![a-z])(?:t?otp|mfa|2fa|sms|pin|passcode|authenticator)|(?<=[a-z]_?)otp|(?<=one[- ]time )password)(?:_?(?:attempt|token|value))?(?![a-z])`;
const CODE = String.raw`\d{3}[ -]\d{3}|\d{4,8}|(?=[A-Z\d-]{9})[A-Z\d]{4,5}-[A-Z\d]{4,5}`;
const CODE_ENDS = String.raw`(?![\w%]|[.,:/-]\d| ?(?:ms|seconds|minutes|times|bytes)\b)`;
const LINK = String.raw`(?: (?:for|from|of|on|to|in|I|we|you) [\w .@'-]{1,40}?)?(?: is| was| now| shows| says)?(?:[ \t"'\x60*:=,>(\\]|\r?\n){1,12}`;

/** Tests use these, and no service issues them. */
const STOCK_CODE = /^(?:(\d)\1+|0?1234(?:56?)?(?:78)?|654321|X+-X+)$/;

function isCode(code: string): boolean {
  return !STOCK_CODE.test(code) && !/[a-z]/.test(code) && !/^(?:19|20)\d\d$/.test(code);
}

const LIST_HEADING = /(?:recovery|backup|scratch|emergency)[- _]?codes?\b/iy;
const LISTED_CODE =
  /(?<![\w./-])(?:[a-z\d]{4,8}(?:-[a-z\d]{4,8}){1,7}|\d{4} \d{4}|[a-z\d]{8,24})(?![\w/(-]|\.\w)/gi;
const FIRST_CODE_WITHIN = 160;
const NEXT_CODE_WITHIN = 24;
const LIST_LENGTH = 1500;

function findRecoveryCodes(text: string, at: number, findings: SecretSpan[]): number {
  const heading = matchAt(LIST_HEADING, text, at);
  if (!heading) return at;
  const from = at + heading[0].length;
  let end = from;
  let reach = from + FIRST_CODE_WITHIN;
  for (const { 0: code, index } of text.slice(from, from + LIST_LENGTH).matchAll(LISTED_CODE)) {
    if (from + index > reach) break;
    // One in a list may happen to have no digit.
    const isLikeTheLast = end > from && code.length === end - (findings.at(-1)?.start ?? 0);
    if (!/\d.*\d|\d[a-z]*-|-[a-z]*\d[a-z]|\d[a-z]{2}/i.test(code) && !isLikeTheLast) continue;
    end = from + index + code.length;
    findings.push({ start: from + index, end, kind: 'password' });
    reach = end + NEXT_CODE_WITHIN;
  }
  return end;
}

const LEADING_CODE = /(?<=\b(\d{4,8})) is your [\w -]{0,40}(?:code|otp|pin|password)\b/iy;

function findLeadingCode(text: string, at: number, findings: SecretSpan[]): number {
  const code = matchAt(LEADING_CODE, text, at)?.[1];
  if (code !== undefined) findings.push({ start: at - code.length, end: at, kind: 'password' });
  return at;
}

const SENTENCE_WORD = /\b(?:the|and|for|with|from|are|not|was|your|has|its|which|is|of|to|in|a)\b/;
const WORDS_LINK = String.raw`(?: is| are)?(?:[ \t"'\x60*:=(]|\r?\n){1,12}`;

export const ONE_TIME_CODE_RULES: Rule[] = [
  patternRule({
    kind: 'password',
    triggers: ['code', 'otp', 'totp', 'mfa', '2fa', 'pin', 'pass', 'sms', 'authenticator'],
    pattern: `${CODE_NAME}${LINK}(${CODE})${CODE_ENDS}`,
    ignoreCase: true,
    accept: isCode,
  }),
  patternRule({
    // "Your code is …", "the code from my authenticator is …", "enter the code …"
    kind: 'password',
    triggers: ['code'],
    pattern: String.raw`(?:(?<=(?:your|my|the|this|enter|use|new|current|with) (?:[a-z]{1,20} )?|(?:^|\n|[,.] )(?=code is))(?<!(?:error|exit|status|zip|postal|return|response|color|colour) )code)${LINK}(\d{3}[ -]\d{3}|\d{6,8}|[A-Z\d]{4,5}-[A-Z\d]{4,5}|(?=[A-Z]*\d)[A-Z\d]{8,9})${CODE_ENDS}`,
    ignoreCase: true,
    accept: isCode,
  }),
  patternRule({
    kind: 'password',
    // Beside an error, a code is that error's number.
    triggers: ['--code', '"code"', 'texted ', 'sent me '],
    pattern: String.raw`(?:--code[ =]|(?<!"error\w{0,12}":[^{}]{0,200})"code": ?"|texted (?:me )?|sent me )(\d{6})${CODE_ENDS}`,
    accept: isCode,
  }),
  { triggers: [' is your '], apply: findLeadingCode },
  { triggers: ['recovery', 'backup', 'scratch', 'emergency'], apply: findRecoveryCodes },
  patternRule({
    // The key that an authenticator makes its codes from
    kind: 'secret',
    triggers: ['seed', 'secret', 'key', 'totp'],
    pattern: String.raw`(?:[sS]eed|[sS]ecret|[kK]ey|TOTP)${WORDS_LINK}((?:[A-Z2-7]{4} ?){3,15}[A-Z2-7]{4}|(?:[a-z2-7]{4} ){7}[a-z2-7]{4})(?![\w-])`,
    accept: (key) => /\d/.test(key),
  }),
  patternRule({
    // A wallet's words
    kind: 'password',
    triggers: ['mnemonic', 'phrase', 'seed'],
    pattern: String.raw`(?:mnemonic|phrase|seed(?:[ _]words)?)${WORDS_LINK}((?:[a-z]{3,8} ){11,23}[a-z]{3,8})\b`,
    ignoreCase: true,
    accept: (words) => !SENTENCE_WORD.test(words),
  }),
  patternRule({
    kind: 'password',
    triggers: ['passphrase'],
    pattern: String.raw`passphrase(?::| is) ((?:[a-z]{3,12} ){2,11}[a-z]{3,12})(?=\.?\r?(?:\n|$))`,
    ignoreCase: true,
    accept: (words) => !SENTENCE_WORD.test(words),
  }),
  patternRule({
    // An app password, which Google and Apple show in four groups
    kind: 'password',
    triggers: ['pass'],
    pattern: String.raw`pass(?:word)?${WORDS_LINK}([a-z]{4}(?:[ -][a-z]{4}){3})(?![\w-])`,
    ignoreCase: true,
    accept: (groups) => /[^aeiouy -]{4}|q[^u]|[jvxz][^aeiouy -]/.test(groups),
  }),
];
