// Judgements on what a value looks like, apart from where it stands.

const WORD = /[A-Z]?[a-z]{3,}|(?<![A-Za-z0-9])[A-Z]{3,}(?![A-Za-z0-9])/g;
const UNPRONOUNCEABLE = /^[^aeiouy]+$|[^aeiouy]{5}/i;
// Enough to judge by, and it bounds the cost of a huge value.
const SAMPLE_LENGTH = 200;

/** Whether most of a value is pronounceable words, as in an identifier or a path. */
export function isWordy(value: string): boolean {
  const sample = value.slice(0, SAMPLE_LENGTH);
  const words = sample.match(WORD) ?? [];
  const inWords = words.filter((word) => !UNPRONOUNCEABLE.test(word)).join('').length;
  return inWords >= 0.55 * sample.replace(/[-_. ]/g, '').length;
}

export function mixesLettersAndDigits(value: string): boolean {
  return /\d/.test(value) && /[a-z]/i.test(value);
}

/** Whether a value looks like random base62 or base64: both cases, well mixed. */
export function isRandomMixedCase(value: string): boolean {
  const caseChanges = value.slice(0, SAMPLE_LENGTH).match(/[a-z][^A-Za-z]*[A-Z]/g)?.length ?? 0;
  return caseChanges >= Math.min(value.length, SAMPLE_LENGTH) / 12 && !isWordy(value);
}

/** Whether a value looks machine-made in any alphabet, hex included. */
export function isGenerated(value: string): boolean {
  if (value.length < 16 || !/^[\w+/=.~%:|-]+$/.test(value)) return false;
  return mixesLettersAndDigits(value) ? !isWordy(value) : isRandomMixedCase(value);
}

const REFERENCES = [
  /^\0/, // already redacted
  /\$\{|\{\{|#\{|^\\?\$\(|^<%/, // interpolation
  /^\\?\$(?:[A-Z_][A-Z\d_]*|[a-z_][A-Za-z_]*\d?|\d|env:\w+)(?:$|[-/.:[])/, // a variable
  /^(?:%\w+%|%\(\w+\)s|(?:%[-+#.\d]*[a-z]:?){1,4}|\{[\w.[\]!:]*\}|\?|:[a-z_]+)$/, // a format's slot
  /^[A-Z]+(?:_[A-Z]+\d{0,2})+$|^__\w+__$/, // a variable's name
  /^(?:op|vault|arn|env|file|https?):[\w/]/, // where the secret is kept
];
// Hooks run these on every call, and Unicode's classes take milliseconds to compile.
const STAND_INS = [
  /^<[^<>]*>|^<[a-z -]+$|^\[[a-z _-]*\]$/,
  /^[^a-z\d\xc0-\u1fff\u3040-\ud7ff]*$|^[\w-]{0,16}(?:\*{3}|\.{3}|…)|^(?:[a-z]+[-_])*x{3,}(?:[-_]x+)*$/,
  /^(?:your|insert|replace)[-_ ]|^your[a-z]+$|[-_ ]here$/,
  /^(?:true|false|yes|no|on|off|null|nil|none|undefined|empty|redacted|placeholder|todo)$/,
];
const REFERENCE = new RegExp(REFERENCES.map((pattern) => pattern.source).join('|'));
const STAND_IN = new RegExp(STAND_INS.map((pattern) => pattern.source).join('|'), 'i');

const ROOTED_PATH = /^(?:~|\.{0,2})\/[\w.@ /-]*$|^[A-Za-z]:[\\/]/;
const FILE_OF_SECRETS = /^[\w./-]{1,200}\.(?:json|ya?ml|toml|txt|pem|key|p12|pfx|jks)$/;

function isPath(value: string): boolean {
  return (ROOTED_PATH.test(value) || FILE_OF_SECRETS.test(value)) && !isRandomMixedCase(value);
}

/** Whether a value stands in a secret's place without being one: `${VAR}`, `<token>`, `***`. */
export function isPlaceholder(value: string): boolean {
  return REFERENCE.test(value) || STAND_IN.test(value) || isPath(value);
}

export function isLiteral(value: string): boolean {
  return !isPlaceholder(value);
}
