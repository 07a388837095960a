import { unescape } from 'node:querystring';
import { variablesInDotenv } from '../base/dotenv.js';
import { NAME_TRIGGERS, secrecyOf } from './secret-names.js';
import { URL_PASSWORD } from './url-password.js';
import {
  isGenerated,
  isPlaceholder,
  isRandomMixedCase,
  mixesLettersAndDigits,
} from './value-shapes.js';

const PASSWORD_IN_URL = new RegExp(URL_PASSWORD, 'g');
const MAY_NAME_A_SECRET = new RegExp(`${NAME_TRIGGERS.join('|')}|pw|pat`, 'i');
const SHORTEST = 8;
// Stock values such as "password123" or "test-key-1" also stand in code and prose.
const STOCK_VALUE =
  /^(?:(?:password|passwd|pass|secret|token|key|api|test|dev|dummy|fake|example|local|admin|root|postgres|mysql|redis|changeme|my)[-_.]?)+\d{0,6}!?$/i;

/** Whether a value can be replaced wherever it turns up, without harming ordinary text. */
function isDistinctive(value: string): boolean {
  if (value.length < SHORTEST || isPlaceholder(value) || STOCK_VALUE.test(value)) return false;
  if (value.includes('://')) return false;
  const isPassphrase = value.length >= 20 && value.split(/[ -]/).length >= 4;
  const hasSymbol = /[a-z]/i.test(value) && /[!@#$%^&*+=?~]/.test(value);
  if (/[^\0-\x7f]/.test(value)) return true;
  return isPassphrase || hasSymbol || mixesLettersAndDigits(value) || isGenerated(value);
}

function isRandomSetting(name: string, value: string): boolean {
  if (/(?:^|_)(?:IDS?|PUBLIC|PUBLISHABLE|SHA|HASH)(?:_|$)/i.test(name)) return false;
  return /^[A-Za-z\d]{16,}$/.test(value) && /\d/.test(value) && isRandomMixedCase(value);
}

function secretsOf(name: string, value: string): string[] {
  if (value.length < SHORTEST) return [];
  const urls = value.includes('@') ? value.matchAll(PASSWORD_IN_URL) : [];
  const inUrls = Array.from(urls, ([, password = '']) => password);
  const secrecy = MAY_NAME_A_SECRET.test(name) ? secrecyOf(name) : undefined;
  // A name that says nothing, such as LICENSE, may hold one too. Ids and public keys are in code.
  const isRandom = isRandomSetting(name, value);
  const isSecret = secrecy === 'hint' ? isGenerated(value) : secrecy !== undefined;
  const decoded = inUrls.map((password) => unescape(password));
  return [...(isSecret || isRandom ? [value] : []), ...inUrls, ...decoded].filter(isDistinctive);
}

/** The secret values among environment variables, for `createRedactor`'s `secrets`. */
export function secretsInEnvironment(env: Record<string, string | undefined>): string[] {
  const secrets = Object.entries(env).flatMap(([name, value = '']) =>
    secretsOf(name, value.trim()),
  );
  return [...new Set(secrets)];
}

/** The secret values in the text of a `.env` file, for `createRedactor`'s `secrets`. */
export function secretsInDotenv(text: string): string[] {
  // A commented-out setting counts: its secret is often still valid.
  const secrets = variablesInDotenv(text).flatMap(({ name, values }) =>
    values.flatMap((value) => secretsOf(name, value.trim())),
  );
  return [...new Set(secrets)];
}
