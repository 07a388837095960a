import { wordSet } from '../base/text.js';
import { matchAt } from './rule.js';
import { secrecyOf, wordsOf } from './secret-names.js';

/** What the mention of a secret leads one to expect. After a mere "key", only a random string counts. */
export type Expected = 'password' | 'token' | 'random';

const FOREIGN_WORDS = ['passwort', 'kennwort', 'contrase', 'senha', 'wachtwoord', 'пароль'];
export const MENTION_TRIGGERS = [
  ...FOREIGN_WORDS,
  ...wordSet(`pass pwd secret token key cred auth salt licen bearer hmac fernet cipher sign( unseal
    add-mask cookie login signin connect add_user adduser createuser`),
  ...[' pw', 'log in', 'sign in'],
];
const OF_A_PASSWORD = new RegExp(
  String.raw`(?:pass(?:word|phrase)s|\b(?:pass|passe|pw|creds|credentials?|secrets|log ?in|sign ?in|auth|authenticate|connect|get connection|sign|hmac|fernet|cipher(?:iv)?|add ?user|create ?user))$|^(?:${FOREIGN_WORDS.slice(0, -1).join('|')})`,
);
const OF_A_TOKEN =
  /(?:\b|api|auth)(?:tokens|keys|licen[sc]e|bearer|unseal|add mask|erlang cookie)$|^salt$/;
/** Someone's key, perhaps with its provider and its role: "my Algolia admin key". */
const BEFORE_A_KEY =
  /(?<=\b(?:unseal|recovery|the|this|new|(?:my|our|your)(?: [\w.-]{1,20}){0,2}) )/iy;
const WORD_BEFORE = /(?<=\b([a-z]{1,20}) )/iy;
const KEY_IN_A_SENTENCE = /(?<=[a-z] )key(?: is| -|:)? [a-f\d]{32}/iy;
const KEY_OF_NO_SECRET =
  /^(?:public|publishable|cache|primary|foreign|partition|sort|idempotency|host|gpg|site)$/i;

/** "Key" alone says little, so the words around it decide. */
function expectedAfterKey(text: string, start: number): Expected | undefined {
  const qualifier = matchAt(WORD_BEFORE, text, start)?.[1] ?? '';
  if (KEY_OF_NO_SECRET.test(qualifier)) return undefined;
  const secrecy = secrecyOf(`${qualifier} key`);
  if (secrecy === 'token' || secrecy === 'password') return 'token';
  const isSpokenOf = matchAt(BEFORE_A_KEY, text, start) ?? matchAt(KEY_IN_A_SENTENCE, text, start);
  return isSpokenOf ? 'token' : 'random';
}

export function expectedAfter(name: string, text: string, start: number): Expected | undefined {
  const words = wordsOf(name);
  if (/^keys?$/.test(words)) return expectedAfterKey(text, start);
  // In capitals, these are a test's verdict and the shell's working directory.
  if (name === 'PASS' || name === 'PWD') return undefined;
  const secrecy = secrecyOf(name);
  if (secrecy === 'password' || OF_A_PASSWORD.test(words) || /^пароль/i.test(name))
    return 'password';
  if (secrecy === 'token' || OF_A_TOKEN.test(words)) return 'token';
  if (/^[A-Z\d_]+_KEY$/.test(name)) return secrecy && 'token';
  return secrecy && 'random';
}
