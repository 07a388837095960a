import type { Value } from './assigned-value.js';
import { matchAt } from './rule.js';
import { wordsOf } from './secret-names.js';
import { isGenerated } from './value-shapes.js';

// What stands under a secret's name and only speaks of it: a label, a version, a stored secret's name.

export const TYPE_OR_KEYWORD =
  /^(?:string|str|text|varchar|bytes|u?int\d*|integer|number|bool|boolean|any|unknown|object|never|void|required|optional|default|inherit|hidden|value|input|base64|utf-?8|sha\d+)$/i;
export const NAMES_A_SECRET = /\b(?:pass(?:word|wd|phrase)?s?|pwd?|secrets?|tokens?|keys?)\b/;

const PASSWORD_TRANSLATED =
  'Passwort|Kennwort|Mot de passe|Contraseña|Senha|Wachtwoord|Пароль|パスワード|비밀번호';
const TRANSLATED_LABEL = new RegExp(
  `^(?:\\D{1,40} )?(?:${PASSWORD_TRANSLATED})(?: \\D{1,40})?$`,
  'i',
);
const ASKS_AGAIN = /^(?:confirm|repeat|retype)/;
const CAPTION = /^[A-Z][a-z]+(?:[ -][a-z]+)+$/;

/** Whether a string is about the secret, as a form's label or a constant's own name is. */
export function isLabel(name: string, text: string): boolean {
  if (TYPE_OR_KEYWORD.test(text)) return true;
  // In small letters, it may be a passphrase.
  if (TRANSLATED_LABEL.test(text) && !/^[a-z]/.test(text)) return true;
  if (ASKS_AGAIN.test(name) && CAPTION.test(text)) return true;
  if (/[^A-Za-z\s_.,:?!'-]/.test(text) && !/ .* .* /.test(text)) return false;
  const words = wordsOf(text);
  if (words !== '' && ` ${wordsOf(name)} `.includes(` ${words} `)) return true;
  return /^[A-Z].* |[:.?] ?$/.test(text) && NAMES_A_SECRET.test(words);
}

/** What stands under a secret's name in a manifest, a form or a translation. */
const ABOUT_A_SECRET = [
  /^[=v]?\d+\.[\dx]+\.[\dx]+(?![\d.])|^(?:[~^]|[<>~=]=? ?)\d+(?:\.|$)|^\d\d?\.\d\d?$/, // a version
  /^(?:latest$|(?:workspace|npm|catalog|github|link):)/, // where a package comes from
  /^(?:node|tsx|ts-node|bun|npm|npx|pnpm|yarn|bash|sh|python3?) \S/, // a script
  /^(?:required|nullable|sometimes|confirmed)\||^hashed$|^(?:current|new)-password$/, // a field's rule
  new RegExp(`^(?:${PASSWORD_TRANSLATED})$`), // a translation
  /^\w+-(?:hashed|salted|signed|encoded|encrypted|derived|generated|based|scoped|lived)$/, // how it is made
];
const RESOURCE_NAME =
  /^[a-z][a-z\d.-]*[-.](?:secrets?|auth|tls|certs?|creds|credentials?|config|password|key|token)(?:-v?\d{1,4})?$/;

/** These are passwords that people do make up of words, such as `my-jwt-secret`. */
const OF_AN_APPLICATION = /^(?:jwt|client|session|app|api|cookie|signing|webhook|shared)/;

const PATH_OF_WORDS = /^[a-z]+\d{0,2}(?:[-_/](?:[a-z]+\d{0,2}|\d{1,2}))+$/;
const PICKS_A_SECRET = /(?<= secrets [^\n]{0,200}--secret[ =]["']?)/y;

/** A secret in a cloud's store is asked for by a name, which the store may call its id. */
function namesAStoredSecret(source: string, name: string, { start, text }: Value): boolean {
  if (!PATH_OF_WORDS.test(text) || isGenerated(text)) return false;
  return wordsOf(name) === 'secret id' || matchAt(PICKS_A_SECRET, source, start) !== null;
}

/** Whether a value names a thing, as a package's version or a Kubernetes Secret's name does. */
export function isReference(source: string, name: string, value: Value): boolean {
  if (namesAStoredSecret(source, name, value)) return true;
  if (ABOUT_A_SECRET.some((pattern) => pattern.test(value.text))) return true;
  return (
    /^(?:secret|secretKey|[a-z]\w+Secret)$/.test(name) &&
    !OF_AN_APPLICATION.test(name) &&
    RESOURCE_NAME.test(value.text)
  );
}
