/**
 * How much a name says about its value.
 * - `password`: people choose these, so any literal is secret.
 * - `token`: issued by a machine, though lexers and tests use the same names for words.
 * - `hint`: secret only if the value looks machine-made.
 */
export type Secrecy = 'password' | 'token' | 'hint';

/** Every name that `secrecyOf` knows holds one of these. */
export const NAME_TRIGGERS = [
  'pass',
  'pwd',
  '_pw',
  'pw:',
  'pw=',
  'secret',
  'token',
  'key',
  'auth',
  'credential',
  'sessid',
  '_pat',
  'salt',
  'psk',
  'pepper',
];

export function wordsOf(name: string): string {
  return name
    .replace(/([a-z])([A-Z])|([A-Z])([A-Z][a-z])/g, '$1$3 $2$4')
    .replace(/[^A-Za-z]+/g, ' ')
    .trim()
    .toLowerCase();
}

/** Last words that leave a name's meaning as it is: `DB_PASSWORD_PROD`. */
const NEUTRAL_ENDING =
  /(?: (?:prod|production|dev|staging|test|live|local|old|new|value|base|b|plain|confirm|confirmation|str|string))+$/;

/** Matched against a name's words. The first row that matches decides. */
const SECRECY: [RegExp, Secrecy | undefined][] = [
  [/^(?:is|has|use|no|show|hide|require|allow|ask|prompt|forgot|invalid|missing) /, undefined],
  // These name a Secret of Kubernetes, or something that is done to a secret.
  [/\bexisting |\b(?:pull|tls|cert|ca|external|sealed|password|credentials?) secret$/, 'hint'],
  [
    /^(?:generate|reset|change|update|validate|verify|check|hash|get|create|edit|toggle|enter) /,
    'hint',
  ],
  [/\b(?:public|pub|publishable|cache|primary|foreign|idempotency|gpg|host) key/, undefined],
  [/\b(?:page|next|continuation|sync|public key) token$|^old ?pwd$|\bpat$/, 'hint'],
  // The tokens of design systems and of language models.
  [/\b(?:colou?r|design|theme|spacing|font|pad|[be]os|unk|sep) token$/, 'hint'],
  [/(?:password|passwd|pass ?phrase|passcode|pwd|secret|secret ?key|\bpsk|\bpepper)$/, 'password'],
  [/\b(?:db|database|user|admin|root|smtp|mail|email|ftp|auth|proxy) ?(?:pass|pw)$/, 'password'],
  [
    /(?:sql|redis|mongo|postgres|pg|ssh|store|key|require) ?(?:pass|pw)$|masterauth|security credentials$/,
    'password',
  ],
  [/(?:token|sessid|credentials?|\bauth|\bpass|\bpw)$/, 'token'],
  [/(?:api|access|account|private|auth|master|license|subscription) ?key$/, 'token'],
  [
    /(?:encryption|signing|priv|db|database|hmac|deploy|admin|write|consumer|shared|client|app|application|session|service) ?key$/,
    'token',
  ],
  [/^secret id$|secret key base$/, 'token'],
  [/ (?:ids?|ur[il]|file|path|dir|name|hash|sha|digest|type|arn|ref|fingerprint|sock)$/, undefined],
  [/\b(?:password|secrets?|token|api ?keys?|salt)\b|. key$/, 'hint'],
];

export function secrecyOf(name: string): Secrecy | undefined {
  // The shell's working directory, or a password of ODBC.
  if (name === 'PWD') return 'hint';
  const words = wordsOf(name).replace(NEUTRAL_ENDING, '');
  if (isVariableName(name) && / (?:pass|pw)$/.test(words)) return 'password';
  return SECRECY.find(([pattern]) => pattern.test(words))?.[1];
}

/** Whether a name is written as environment variables are. */
export function isVariableName(name: string): boolean {
  return /^[A-Z_][A-Z\d_]*$/.test(name);
}
