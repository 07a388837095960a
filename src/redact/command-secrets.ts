import { matchAt, patternRule, WORD_START, type PatternRule, type Rule } from './rule.js';
import type { SecretSpan } from './spans.js';
import { looksIssued, looksLikePassword, standsOut } from './stand-out.js';
import { isLiteral } from './value-shapes.js';

// Secrets that only their place in a command or statement gives away. Long options such as
// --password have a telling name, so they count as assignments.

export const WORD = String.raw`'[^'\n]{1,200}'|\\"[^"\n]{1,200}\\"|"[^"\n]{1,200}"|(?:[^\s"'\x60;|<\\]|\\[^\snr"])+`;
const SAME_COMMAND = String.raw`(?:(?![|;&] )[^\n]|(?<=[\\\x60]\r?)\n){0,600}?`;

export function following(programs: string): string {
  return String.raw`(?<=${WORD_START}(?:${programs})(?:\.(?:exe|cmd)["']?)?(?= )${SAME_COMMAND})`;
}

/** The programs, their option, and what stands between the option and the password. */
const SHORT_OPTIONS: [programs: string, option: string, separator: string][] = [
  [String.raw`mysql\w{0,8}|mariadb(?:-\w{1,8})?`, '-p', String.raw`(?!\d+:\d|rint|ath |rune)`],
  ['7za?|unrar', '-p', ''],
  [String.raw`(?:docker|podman|buildah|skopeo|oras|registry|az|oc|cf) login|twine`, '-p', '[ =]'],
  [
    String.raw`mongo(?:sh|dump|restore|export|import)|mongo(?= -| mongodb)`,
    '-p',
    String.raw` (?!\d+:\d)`,
  ],
  ['redis-cli|valkey-cli', '-a', ' '],
  [String.raw`sqlcmd|bcp|zip|unzip|mosquitto_[ps]ub`, '-P', ' '],
  [String.raw`ldap(?:search|add|modify|delete|whoami)`, '-w', ' '],
  ['ssh-keygen', '-N', ' '],
  ['openssl', '-k', ' '],
  ['codecov', '-t', ' '],
];

const PRINT = String.raw`(?:echo (?:-n )?|printf (?:["']?%s["']? )?)`;
const USER_OPTIONS = ['-u', '-U', '--user', '--proxy-user', '-a', '--auth'];
const USER_OPTION = `(?:${USER_OPTIONS.join('|')})`;
const HTTP_CLIENT = following('curl|https?|xh');

const PLACES: Pick<PatternRule, 'triggers' | 'pattern' | 'ignoreCase'>[] = [
  ...SHORT_OPTIONS.map(([programs, option, separator]) => ({
    triggers: [` ${option}`],
    pattern: `(?= ${option})${following(programs)} ${option}${separator}(?!-)(${WORD})`,
  })),
  { triggers: ['sshpass'], pattern: String.raw`sshpass (?:-v )?-p ?(${WORD})` },
  {
    // curl -u "user:pass word"
    triggers: USER_OPTIONS.map((option) => ` ${option}`),
    pattern: String.raw`(?= ${USER_OPTION}[ =]?\\?["'])${HTTP_CLIENT} ${USER_OPTION}[ =]?\\?["'][^\s:"']{0,100}:((?:[^\n"'\\]|\\(?!")){1,200})`,
  },
  {
    // curl -u user:password
    triggers: USER_OPTIONS.map((option) => ` ${option}`),
    pattern: String.raw`(?= ${USER_OPTION}[ =]?[^\s:"']{0,100}:)${HTTP_CLIENT} ${USER_OPTION}[ =]?[^\s:"']{0,100}:(?!//)(${WORD})`,
  },
  {
    triggers: ['echo ', 'printf '],
    pattern: String.raw`${PRINT}(?=\S{1,200} ?\|)(${WORD})(?= ?\| ?(?:sudo -S|(?:sudo )?(?:chpasswd|passwd|smbpasswd|kinit|cryptsetup)|[^\n|]{0,200}--(?:(?:password|token|passphrase)-(?:stdin|fd)|with-(?:token|api-key))))`,
  },
  {
    triggers: ['htpasswd '],
    pattern: String.raw`htpasswd -[a-zA-Z]{0,4}b[a-zA-Z]{0,4} (?:\S{1,200} ){1,2}(?![|>&])(${WORD})`,
  },
  {
    // openssl and the Java key tools
    triggers: ['pass:', 'pass '],
    pattern: String.raw`(?:(?<=-pass(?:in|out|word)? )pass:|(?<=(?: -(?:src|dest)?(?:store|key)|require))pass )(${WORD})`,
  },
  {
    triggers: ['password '],
    pattern: String.raw`(?=password )${following('mysqladmin|nmcli')}(?<= )password (?!-)(${WORD})`,
  },
  {
    // Right after a user, -p is a password. To MySQL it is one only when joined to its value.
    triggers: [' -p '],
    pattern: String.raw`(?<= -[uU] \S{1,100})(?<!(?:mysql|mariadb|journalctl|docker|podman)[^\n]{1,200}) -p (?![-\d/$])(?=\S{6})(${WORD})`,
  },
  {
    triggers: ['net user ', 'wpa_passphrase '],
    pattern: String.raw`(?:net user|wpa_passphrase) \S{1,100} (?![/*])(${WORD})`,
  },
  {
    triggers: ['rabbitmqctl ', 'http-basic.'],
    pattern: String.raw`(?:rabbitmqctl (?:add_user|change_password|authenticate_user)|http-basic\.\S{1,100}) \S{1,100} (${WORD})`,
  },
  {
    triggers: ['auth '],
    pattern: String.raw`(?=auth )${following('redis-cli|valkey-cli')}(?<= )auth (?:\w{1,40} (?=[\w"']))?(${WORD})`,
    ignoreCase: true,
  },
  {
    triggers: ['sqlplus ', 'expdp ', 'impdp '],
    pattern: String.raw`(?:sqlplus|expdp|impdp) (?:-\w{1,9} ){0,4}["']?\w{1,64}/([^\s@"']{1,100})`,
  },
  {
    // .pgpass
    triggers: [':5432:'],
    pattern: String.raw`:5432:[\w*-]{1,64}:[\w*-]{1,64}:([^\s"']{1,200})`,
  },
  {
    triggers: ['oathtool '],
    pattern: String.raw`oathtool (?:-\S{1,20} ){0,4}["']?([A-Za-z\d]{16,200})`,
  },
  {
    // .netrc
    triggers: ['password'],
    pattern: String.raw`(?<=(?:machine \S{1,100}|default)\s[-+\s]{0,20}login \S{1,100}\s[-+\s]{0,20})password[ \t]{1,20}(${WORD})`,
  },
  {
    // SQL
    triggers: ['identified ', 'password'],
    pattern: String.raw`(?:identified (?:with \w{1,40} )?by |(?<=(?:with|encrypted|login|(?:user|role) \S{1,64}) )password |(?<=set )password for \S{1,100} = )(?=\\?['"])(${WORD})`,
    ignoreCase: true,
  },
  {
    // ADO.NET and ODBC, where a password runs to the next semicolon
    triggers: ['password', 'pwd'],
    pattern: String.raw`(?<=\w=[^;=\n]{1,100}; ?)(?:password|pwd)=([^;\n"'\\ ]{1,100}(?:(?: [^;\n"'\\ =]{1,100}){1,6}(?=;))?)(?<!\))`,
    ignoreCase: true,
  },
  {
    // The same, as the first setting. In capitals it is the shell's working directory.
    triggers: ['pwd='],
    pattern: String.raw`[Pp]wd=([^;\s"'\\]{1,100})(?=;[\w ]{1,40}=)`,
  },
  {
    triggers: ['vault login '],
    pattern: String.raw`vault login (?!-|\w{1,20}=)(?=\S{16})(${WORD})`,
  },
  {
    // A user and a password as two arguments: `auth=("ada", "…")`, `SetBasicAuth("ada", "…")`.
    triggers: ['auth', 'credential'],
    pattern: String.raw`(?:auth ?= ?|(?<=basic_?)auth|(?<=network|password)credentials?)\([^\s,()]{1,100}, ?(?=\\?["'])(${WORD})`,
    ignoreCase: true,
  },
  {
    // A host or an address, a user and a password.
    triggers: ['mysqli', 'mysql_', 'PDO(', 'getConnection('],
    pattern: String.raw`(?:mysqli|mysqli?_connect|PDO|getConnection)\((?:[^\n,()]{1,200}, ?){2}(?=\\?["'])(${WORD})`,
  },
  {
    triggers: ['jdbc:oracle:'],
    pattern: String.raw`jdbc:oracle:\w{1,8}:\w{1,64}/([^\s@]{1,100})(?=@)`,
  },
];

const BEFORE_GO_ADDRESS = /(?<=\w:([^\s:"'`]{1,100}))@(?:tcp|unix)\(/y;

/** Go's MySQL driver has no scheme to trigger on: `user:password@tcp(host)`. */
function findGoDsnPassword(text: string, at: number, findings: SecretSpan[]): number {
  const password = matchAt(BEFORE_GO_ADDRESS, text, at)?.[1];
  if (password !== undefined && isLiteral(password)) {
    findings.push({ start: at - password.length, end: at, kind: 'password' });
  }
  return at;
}

/** Elsewhere `Copper9Kettle` may be an identifier, but people do not encode those. */
function meetsPasswordRules(word: string): boolean {
  return /^(?=.*[a-z])(?=.*[A-Z])\w{8,}$/.test(word) && standsOut(word);
}

/** In these places any program may take a secret, or something else. */
const LIKELY_PLACES: Pick<PatternRule, 'triggers' | 'pattern' | 'accept'>[] = [
  {
    triggers: [' -p', ' -w', ' -k', ' -a'],
    pattern: String.raw`(?<!mkdir) -(?:[pPwakK] |p(?=[A-Z"']))(${WORD})`,
    accept: looksLikePassword,
  },
  {
    // What sed puts in a placeholder's place.
    triggers: ['sed '],
    pattern: String.raw`sed (?:-\S{1,20} |'' ){0,4}["']?s[/|#][^/|#\n]{1,200}[/|#]([^/|#\s]{8,200})(?=[/|#])`,
    accept: looksLikePassword,
  },
  {
    triggers: [' -k '],
    pattern: String.raw` -k (${WORD})`,
    accept: looksIssued,
  },
  {
    triggers: [' -u', ' --user'],
    pattern: String.raw` (?:-[uU]|--user)[ =]?["']?[\w.@\\-]{1,100}[:%,]([^\s"']{1,200})`,
    accept: looksLikePassword,
  },
  {
    // An API key in the user's place, with no password.
    triggers: [' -u'],
    pattern: String.raw` -u ["']?([\w-]{16,200})(?=:[\s"'X])`,
    accept: looksIssued,
  },
  {
    triggers: ['echo ', 'printf '],
    pattern: String.raw`${PRINT}(?=\S{1,200} ?\| ?(?:base64|openssl|gpg))(${WORD})`,
    accept: (word) => looksLikePassword(word) || meetsPasswordRules(word),
  },
];

export const COMMAND_RULES: Rule[] = [
  ...LIKELY_PLACES.map((place) => patternRule({ ...place, kind: 'password' })),
  ...PLACES.map((place) => patternRule({ ...place, kind: 'password', accept: isLiteral })),
  { triggers: ['@tcp(', '@unix('], apply: findGoDsnPassword },
];
