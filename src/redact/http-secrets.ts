import { matchAt, patternRule, type Rule } from './rule.js';
import type { SecretSpan } from './spans.js';
import { looksIssued } from './stand-out.js';
import { URL_PASSWORD } from './url-password.js';
import { isGenerated, isLiteral, isRandomMixedCase } from './value-shapes.js';

const HEADER_SEPARATOR = String.raw`(?:\\{0,3}["'\x60]\]?)?[ \t]{0,20}(?:=>|[:=,])[ \t]{0,20}\[?(?:\\{0,3}["'\x60])?`;
const KNOWN_SCHEME = 'Bearer|Basic|Token|Bot|ApiKey|Negotiate|NTLM';

function isCredential(value: string): boolean {
  if (value.length < 6 || !isLiteral(value)) return false;
  return /\d|=$/.test(value) || isRandomMixedCase(value);
}

const COOKIE_HEADER = new RegExp(
  String.raw`(?:cookie(?:${HEADER_SEPARATOR}|[ \t]["']?)| -b (?<=curl [^\n]{0,400})["']?)(?=[\w.-]{1,80}=[^=>])`,
  'iy',
);
const COOKIE = /(?:; ?)?([\w.-]{1,80})=(?:"(?=\w))?([^\s;"'`\\]*)"?/y;
const COOKIE_ATTRIBUTE = /^(?:path|domain|expires|max-age|samesite|priority)$/i;

function findCookies(text: string, at: number, findings: SecretSpan[]): number {
  const header = matchAt(COOKIE_HEADER, text, at);
  if (!header) return at;
  let end = at + header[0].length;
  for (let pair = matchAt(COOKIE, text, end); pair; pair = matchAt(COOKIE, text, end)) {
    const [whole, name = '', value = ''] = pair;
    const start = end + whole.lastIndexOf(value);
    if (!COOKIE_ATTRIBUTE.test(name) && value.length >= 6 && isLiteral(value)) {
      findings.push({ start, end: start + value.length, kind: 'cookie' });
    }
    end += whole.length;
  }
  return end;
}

export const HTTP_RULES: Rule[] = [
  patternRule({
    kind: 'password',
    triggers: ['://', String.raw`:\/`],
    pattern: URL_PASSWORD,
    accept: (password) => isLiteral(password) && !/^pass(?:word)?$/i.test(password),
  }),
  patternRule({
    // A token in the place of the user's name.
    kind: 'token',
    triggers: ['://'],
    pattern: String.raw`://([\w-]{20,200})(?=(?::|:x-oauth-basic)?@)`,
    accept: isGenerated,
  }),
  patternRule({
    kind: 'signature',
    triggers: ['sig=', 'signature=', 'hmac='],
    pattern: String.raw`(?<=[-?&;,_~]|u0026|%26|, )(?:sig|signature|hmac)=(?:\\?")?([\w%+/~=-]{12,})`,
    ignoreCase: true,
    accept: isCredential,
  }),
  patternRule({
    // Names that mean a secret only in a query string.
    kind: 'token',
    triggers: ['key=', 'code=', 'session=', 'sessionid=', 'jwt=', 'ticket=', 'appid='],
    pattern: String.raw`(?<=[?&]|&amp;)(?:key|code|session(?:id)?|jwt|ticket|appid)=([\w%+/.~=-]{16,})`,
    ignoreCase: true,
    accept: isGenerated,
  }),
  patternRule({
    kind: 'token',
    triggers: ['authorization'],
    pattern: String.raw`authorization${HEADER_SEPARATOR}(?:(?:${KNOWN_SCHEME}) +|[a-z][\w-]{1,20} (?=\S{12}))?([\w+/.~%|:-]{4,}[=(]*)`,
    ignoreCase: true,
    accept: (value) => isCredential(value) && !/^AWS4-|^[a-z_]+=$|\($/.test(value),
  }),
  patternRule({
    // A link that signs its reader in.
    kind: 'token',
    triggers: [
      'reset',
      'magic',
      'verif',
      'confirm',
      'invit',
      'activat',
      'login',
      'token',
      'webhook',
    ],
    pattern: String.raw`(?<=://\S{1,200})[a-z_-]{5,30}/([\w-]{20,})`,
    accept: looksIssued,
  }),
  patternRule({
    // The proof in a Digest header.
    kind: 'signature',
    triggers: ['response='],
    pattern: String.raw`(?<=, ?)response=\\?"([a-f\d]{32,64})`,
  }),
  patternRule({
    kind: 'token',
    triggers: ['bearer'],
    pattern: String.raw`bearer(?: |%20| ?\\?\r?\n[-+]?[ \t]{0,40}(?=\S{20}))([\w+/.~|-]{11,}\w=*)`,
    ignoreCase: true,
    accept: isCredential,
  }),
  { triggers: ['cookie', ' -b '], apply: findCookies },
];
