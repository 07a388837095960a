import { matchAt } from './rule.js';
import {
  isGenerated,
  isPlaceholder,
  isRandomMixedCase,
  isWordy,
  mixesLettersAndDigits,
} from './value-shapes.js';

// Judgements on a word that no syntax ties to a secret's name. The further it stands from one, the
// more it must look like a secret by itself.

/** The trade's words with digits in them. */
const TECHNICAL_TERM =
  /oauth\d|base(?:16|32|58|64)|sha-?\d+|md5|utf-?\d+|argon2|pbkdf2|pkcs#?\d+|x\.?509|(?:ed|x)25519|secp\d+[kr]1|(?:aes|rsa|rfc|iso|[hrep]s)[-_]?\d{3,5}|u?int\d+|float\d+|ipv\d|k8s|i18n|e2e|2fa|auth0|ec2|log4j|b64|win32|(?:x86_|amd|arm)64|(?<![a-z\d])(?:s3|v\d+)(?![a-z\d])/gi;

const ORDINARY_SHAPES = [
  /^[a-z][a-z\d-]*-[a-z\d]{8,10}-[b-df-hj-np-tv-z\d]{5}$/, // a pod
  /^[A-Za-z]+-\d+$|^\d+-?[a-z]+$/, // a ticket, an amount
  /^[v^~]?\d+\.\d|@[v^~]?\d+\.\d|^\d{4}-\d\d-\d\d|^\d\d?:\d\d/, // a version, a time
  /^#\d+$|^[A-Za-z_]+\$\d$|^[A-Za-z_$]+\d?(?:\.[A-Za-z_$]+\d?)+$/, // an issue, a bundler's name, a member
  /\.[a-z]{1,4}(?::\d+){0,2}$|:\/\//, // a file, a host or an address
];
const ORDINARY = new RegExp(ORDINARY_SHAPES.map(({ source }) => source).join('|'));
const DIGEST_OR_ID = /^(?:0x)?[a-f\d-]+$/i;
const LABELLED_DIGEST = /^(?:sha\d+|md5|h1)[-:=]|^\$(?:2[aby]|argon2\w*|\d)\$/i;

function withoutTerms(word: string): string {
  return word.replace(TECHNICAL_TERM, '_');
}

/** A type whose only digits are those of a term of the trade: `Uint8Array`, `OAuth2Token`. */
export function isTypeName(word: string): boolean {
  if (!/^[A-Z][A-Za-z]*\d+[A-Z][A-Za-z]+$/.test(word)) return false;
  return isWordy(word) && !/\d/.test(withoutTerms(word));
}

/** For the word right after "password": whether it is one, rather than the sentence going on. */
export function standsOut(word: string): boolean {
  if (word.length < 6 || /[\s()[\]{}=/]/.test(word) || ORDINARY.test(word)) return false;
  return mixesLettersAndDigits(withoutTerms(word)) || /\w[!@#$%^&]\w|^\d+$/.test(word);
}

const HUMP = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
/** Humps of two letters or more, with a few acronyms and numbers between them. */
const CAMEL_CASE =
  /^[_$]?(?:[a-z]{2,}\d{0,3}|[A-Z]{2,6})?(?:[A-Z][a-z]+(?:[A-Z]{2,5}(?![a-z])|(?<=[a-z]{2})\d{1,3})?)+\d{0,3}$/;

/** Case and digits change every two characters in random text, and less often in a name. */
function humpLength(word: string): number {
  return word.length / (word.match(HUMP)?.length ?? 1);
}

function isCamelCase(word: string): boolean {
  return word.length <= 80 && humpLength(word) >= 2.5 && CAMEL_CASE.test(word);
}

/** Whether a word is random base62 or base64, which no name, path, digest or UUID is. */
export function looksRandom(word: string): boolean {
  if (word.length < 14 || !/^[\w+/=.~%-]+$/.test(word)) return false;
  if (ORDINARY.test(word) || LABELLED_DIGEST.test(word)) return false;
  const rest = withoutTerms(word.slice(0, 200));
  if (/^[A-Za-z]+\.[A-Za-z+=.-]+$/.test(rest)) return false;
  if (isCamelCase(rest) || !/[a-z]\d*[A-Z].*[a-z]\d*[A-Z]/.test(rest)) return false;
  return isRandomMixedCase(rest) || (/\d[A-Za-z]/.test(rest) && humpLength(rest) <= 2.7);
}

/** Whether a word is machine-made in any alphabet. Digests and ids are too. */
export function looksIssued(word: string): boolean {
  if (looksRandom(word)) return true;
  if (!isGenerated(word) || ORDINARY.test(word) || LABELLED_DIGEST.test(word)) return false;
  if (DIGEST_OR_ID.test(word)) return true;
  return /^[a-z\d]+$|^[A-Z\d]+$/.test(word) || hasDigitsWithin(word, 4);
}

function hasDigitsWithin(word: string, times: number): boolean {
  return (word.match(/[a-z]\d+(?=[a-z])/gi)?.length ?? 0) >= times;
}

/** Whether a word looks like a password, chosen or generated, and unlike an identifier. */
export function looksLikePassword(word: string): boolean {
  if (word.length < 8 || word.length > 200) return false;
  if (looksRandom(word)) return true;
  if (/[\s()[\]{}<>=/\\:]/.test(word) || ORDINARY.test(word) || DIGEST_OR_ID.test(word))
    return false;
  if (isPlaceholder(word) || LABELLED_DIGEST.test(word)) return false;
  const rest = withoutTerms(word);
  if (!mixesLettersAndDigits(rest)) return false;
  if (/\w[!@#$%^&*]/.test(rest)) return /[a-z]{2}/i.test(rest);
  if (/^[a-z\d]+(?:[-_.][a-z\d]+)+$|^[A-Z\d]+(?:_[A-Z\d]+)+$/.test(word)) {
    return /[a-z][0134][a-z]{2}/.test(rest) && !/[a-f\d]{6}/.test(rest);
  }
  if (hasDigitsWithin(rest, 2) || /^[A-Z][a-z][A-Za-z_-]{2,}\d{2,}[a-z]{0,2}$/.test(rest))
    return true;
  if (isCamelCase(rest)) return false;
  return (
    /[a-z]/.test(rest) &&
    /[A-Z]/.test(rest) &&
    (/[a-z]\d[a-z]|[A-Z][0134][a-z]{2}/.test(rest) || !isWordy(rest))
  );
}

export function looksSecret(word: string): boolean {
  return looksIssued(word) || looksLikePassword(word);
}

const OTHER_LABELS = [
  /(?:\b|_)[iI][dD]s?|Id|ID|[uU]uid|[sS]ession|[rR]equest|[nN]once|[eE][tT]ag|[cC]ursor/,
  /[sS]ha\d{0,3}(?!["'],)|SHA\d{0,3}|md5|\bh1|base64/,
  /[hH]ash|[cC]ommit|[dD]igest|[cC]hecksum|[iI]ntegrity|[fF]ingerprint/,
  /[nN]ame|[uU]ser|[vV]ersion|[bB]ranch|[iI]mage|[aA]ddress/,
  /[sS]ite_?[kK]ey|[pP]ub(?:lic)?[ _]?[kK]ey|PUBLIC_KEY|ssh-\w{1,10}/,
];
const OTHER_LABEL = OTHER_LABELS.map(({ source }) => source).join('|');
const OTHERWISE_LABELLED = new RegExp(
  String.raw`(?<=(?:${OTHER_LABEL})s?[\s"'\x60:=,(*+\\]{1,6})`,
  'y',
);

/** Whether the word at an offset is the value of an id, a digest or a name. */
export function isOtherwiseLabelled(text: string, at: number): boolean {
  return matchAt(OTHERWISE_LABELLED, text, at) !== null;
}
