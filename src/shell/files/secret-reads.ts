import { wordSet } from '../../base/text.js';
import { wordsOf } from '../../redact/secret-names.js';
import type { Segment } from '../segment.js';

const ALWAYS = /^/;
const CLUSTER =
  /\b(?:get|extract)\b.{0,300}\b(?:secrets?|configmaps?|cm)\b|\bconfig view|\bwhoami\b.{0,100} (?:-t|--show-token)/;
const TERRAFORM = /(?:^| )(?:output|show|console|state (?:show|pull))(?: |$)/;
const CONTAINERS = /(?:^| )inspect\b|\bcompose\b.{0,200} config\b/;

/** Programs that print secrets, or settings that hold them, and the arguments that make them. */
const SECRET_READS = new Map(
  Object.entries({
    pass: ALWAYS,
    gopass: ALWAYS,
    sops: ALWAYS,
    age: ALWAYS,
    bw: ALWAYS,
    chamber: ALWAYS,
    'ansible-vault': ALWAYS,
    'secret-tool': ALWAYS,
    lpass: ALWAYS,
    rbw: ALWAYS,
    bws: ALWAYS,
    keyring: ALWAYS,
    'keepassxc-cli': ALWAYS,
    oathtool: ALWAYS,
    ykman: ALWAYS,
    pwgen: ALWAYS,
    'Get-Clipboard': ALWAYS,
    'ConvertFrom-SecureString': ALWAYS,
    reg: /^(?:query|export)\b/i,
    op: /\b(?:read|get|inject)\b/,
    vault: /\b(?:read|get|print|token|login|unwrap|init|write)\b/,
    gpg: /(?:^| )(?:-d|--decrypt|--export-secret-keys)\b/,
    doppler: /\bsecrets\b/,
    infisical: /\b(?:secrets|export)\b/,
    security: /\bfind-\w{1,20}-password/,
    aws: /\b(?:get-(?:secret-value|parameter|login-password|session-token)|assume-role|configure (?:get|export))/,
    gcloud: /secrets versions access|print-\w{1,10}-token/,
    az: /keyvault secret|get-access-token/,
    kubectl: CLUSTER,
    oc: CLUSTER,
    helm: /\bget (?:values|manifest|all)\b/,
    openssl: /^(?:rand|passwd|genrsa|genpkey)\b|^(?:enc|aes\S{0,12}) .{0,200}-d\b/,
    pulumi: /\b(?:stack (?:output|export)|config)\b/,
    gh: /^(?:auth token|auth status.{0,100}(?: -t|--show-token)|pr diff|gist view|api .{0,200}\/contents)/,
    heroku: /(?:^| )(?:config|auth:token)/,
    terraform: TERRAFORM,
    tofu: TERRAFORM,
    terragrunt: TERRAFORM,
    docker: CONTAINERS,
    podman: CONTAINERS,
    'docker-compose': /(?:^| )config\b/,
    rails: /^credentials:show/,
    mise: /^env\b/,
    go: /^env\b/,
    direnv: /^export/,
    npm: /^config (?:get|list|ls)/,
    git: /^config .{0,100}(?:-l\b|--list|--get-regexp)/,
  }),
);

/** Their arguments are names, patterns or messages, which may be about anything. */
const TAKE_ANY_WORDS =
  wordSet(`git ls stat test [ [[ rm mv cp touch chmod chown ln mkdir wc file find
  du cd pwd echo printf source . export which type man tree grep egrep rg ag fd for
  md5sum shasum sha1sum sha256sum sha512sum`);
const INSTALLS = /^(?:install|i|uninstall|remove|why|doc|help|pr|issue|mod)$/;
const SUBCOMMAND = /^[a-z][a-z:_-]*$/i;
/** Its name says what a subcommand would, as `Get-AzKeyVaultSecret` does. */
const CMDLET = /^[A-Z][A-Za-z]+-[A-Z]\w+$/;
const SECRET =
  /\b(?:secrets?|tokens?|passwords?|passwd|passphrase|credentials?|creds|(?:api|gen|access)?keys?|keygen|genpsk|t?otp|connection (?:string|uri))\b/;
const OBTAINS =
  /\b(?:get|show|print|read|reveal|view|export|access|fetch|list|create|new|add|generate|gen|genkey|genpsk|issue|mint|rotate|reset|renew|regenerate|refresh|auth|initial|set|put)\b/;
const REVEALING_OPTION =
  /^--(?:show-(?:secrets?|tokens?|passwords?|sensitive)|reveal|with-decryption|decrypt)\b/;

/** Whether a command's words say that it gets or makes a secret, whatever the tool. */
function saysSo({ program, args }: Segment): boolean {
  if (takesAnyWords({ program, args })) return false;
  if (args.some((arg) => REVEALING_OPTION.test(arg))) return true;
  const subcommands = args.filter((arg) => SUBCOMMAND.test(arg));
  const words = wordsOf([CMDLET.test(program) ? program : '', ...subcommands].join(' '));
  return /\bdecrypt\b/.test(words) || (SECRET.test(words) && OBTAINS.test(words));
}

function takesAnyWords({ program, args }: Pick<Segment, 'program' | 'args'>): boolean {
  return TAKE_ANY_WORDS.has(program) || INSTALLS.test(args[0] ?? '') || args.includes('--help');
}

/** An option that changes what kubectl prints, or a variable that may hold one. */
const MAY_SHOW_DATA = /^-[a-zA-Z]*[ov]|^--(?:output|template|raw|v)\b|[$`]/;

/** GitHub never gives a secret back, and kubectl's table holds only names, types and ages. */
function printsOnlyNames({ program, words }: Segment, subcommand: string | undefined): boolean {
  if (program === 'gh') return subcommand === 'secret';
  if (program !== 'kubectl' && program !== 'oc') return false;
  return subcommand === 'get' && !words.some(({ value }) => MAY_SHOW_DATA.test(value));
}

/** Whether the output is likely to be a secret, so that none of it may be stored. */
export function printsSecrets(segment: Segment, isCheck: boolean): boolean {
  const { program, args } = segment;
  // Options may stand anywhere, so the words are also read without them.
  const bare = args.filter(
    (arg, index) => !/^-/.test(arg) && !/^-[^=]+$/.test(args[index - 1] ?? ''),
  );
  if (printsOnlyNames(segment, bare[0])) return false;
  const known = SECRET_READS.get(program);
  if (known && [args, bare].some((words) => known.test(words.join(' ')))) return true;
  return !isCheck && saysSo(segment);
}

const SETTINGS = /\b(?:env|environ|getenv|vars|variables?|config|(?:app)?settings|parameters?)\b/;
const MAKES_SECRETS =
  /\b(?:u?random|rand|bootstrap|reset|encrypt|pwd?|pass|requirepass|jwt|sign|mfa)\b/;
const MAX_READ = 4000;

/** Whether a command has to do with secrets or settings, so that it may print one bare. */
export function touchesSecrets(segment: Segment): boolean {
  if (takesAnyWords(segment)) return false;
  if (segment.program === 'base64') return true;
  const script = segment.heredoc?.value ?? '';
  const words = wordsOf([...segment.written, script].join(' ').slice(0, MAX_READ));
  return [SECRET, SETTINGS, MAKES_SECRETS].some((sign) => sign.test(words));
}
