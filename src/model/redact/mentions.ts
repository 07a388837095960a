import { wordSet } from '../text.js';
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
const BEFORE_A_KEY =
  /(?<=\b(?:api|access|secret|private|license|master|encryption|signing|unseal|recovery|the|my|this|your|our|new) )/iy;
const KEY_IN_A_SENTENCE = /(?<=[a-z] )key(?: is| -|:)? [a-f\d]{32}/iy;
const BEFORE_A_PUBLIC_KEY =
  /(?<=\b(?:public|publishable|cache|primary|idempotency|host|gpg|site) )/iy;

export function expectedAfter(name: string, text: string, start: number): Expected | undefined {
  const words = wordsOf(name);
  if (/^keys?$/.test(words)) {
    if (matchAt(BEFORE_A_PUBLIC_KEY, text, start)) return undefined;
    const isSpokenOf =
      matchAt(BEFORE_A_KEY, text, start) ?? matchAt(KEY_IN_A_SENTENCE, text, start);
    return isSpokenOf ? 'token' : 'random';
  }
  // In capitals, these are a test's verdict and the shell's working directory.
  if (name === 'PASS' || name === 'PWD') return undefined;
  const secrecy = secrecyOf(name);
  if (secrecy === 'password' || OF_A_PASSWORD.test(words) || /^пароль/i.test(name))
    return 'password';
  if (secrecy === 'token' || OF_A_TOKEN.test(words)) return 'token';
  if (/^[A-Z\d_]+_KEY$/.test(name)) return secrecy && 'token';
  return secrecy && 'random';
}
