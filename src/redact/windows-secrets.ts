import { following, WORD } from './command-secrets.js';
import { matchAt, patternRule, type PatternRule, type Rule } from './rule.js';
import { NAME_TRIGGERS, secrecyOf } from './secret-names.js';
import type { SecretSpan } from './spans.js';
import { looksSecret } from './stand-out.js';
import { isLiteral } from './value-shapes.js';

// Secrets that their place in a command of PowerShell or of Windows gives away.

const STRING = String.raw`'[^'\n]{1,200}'|"[^"\n]{1,200}"`;
const TAKES_SECRET = String.raw`ConvertTo-SecureString|Set-Secret|[^\n|]{0,200}(?:--(?:(?:password|token|passphrase)-stdin|with-(?:token|api-key))| secret (?:set|put|create) )`;

const PLACES: Pick<PatternRule, 'triggers' | 'pattern'>[] = [
  {
    triggers: ['ConvertTo-SecureString '],
    pattern: String.raw`ConvertTo-SecureString (?:-String |-AsPlainText |-Force ){0,3}(?=\\?["']|(?<=-String )[^-(]|\w\S{0,200} -AsPlainText)(${WORD})`,
  },
  {
    triggers: ['Set-Secret '],
    pattern: String.raw`Set-Secret (?:-Name )?[^\s-]\S{0,100} (?:-Secret |(?=["']))(?![(@-])(${WORD})`,
  },
  {
    triggers: [' /pass:'],
    pattern: String.raw`(?= /pass:)${following('cmdkey')} /pass:(${WORD})`,
  },
  {
    triggers: [' /rp ', ' /p '],
    pattern: String.raw`(?= /r?p )${following('schtasks|signtool')} /r?p (?![/*])(${WORD})`,
  },
  {
    triggers: ['net use '],
    pattern: String.raw`net use (?:\S{1,4} )?\\\\\S{1,200} (?:/\S{1,100} ){0,3}(?![/*>|&2])(${WORD})`,
  },
];

/** PowerShell pipes a string without `echo`. */
const PIPED_STRING = new RegExp(
  String.raw`(?<=(?:^|[\n;({=]|&&|Write-Output)[ \t]{0,40}(${STRING}))(?= ?\| ?(?:${TAKES_SECRET}))`,
  'iy',
);

function findPipedString(text: string, at: number, findings: SecretSpan[]): number {
  const quoted = matchAt(PIPED_STRING, text, at + 1)?.[1];
  if (quoted && isLiteral(quoted.slice(1, -1))) {
    findings.push({ start: at + 2 - quoted.length, end: at, kind: 'password' });
  }
  return at;
}

/** What stands before a name, and then between it and its value. */
const NAMED_VALUES = [
  // -Password x, -NuGetApiKey x
  [String.raw` -(?=[A-Z][a-z]|[A-Z]{2,5}[A-Z][a-z])`, ' +'],
  // ${env:TOKEN} = x
  [String.raw`\$\{[Ee]nv:`, String.raw`\} ?= ?`],
  // Set-Item Env:\TOKEN x, New-Item Env: -Name TOKEN -Value x
  [
    String.raw`(?:Set|New)-(?:Item|Content) (?:-Path )?["']?[Ee]nv:[\\/]?(?:["']? -Name ["']?)?`,
    `["']? (?:-Value )?`,
  ],
].map(
  ([before = '', between = '']) =>
    new RegExp(String.raw`(?<=${before}(\w{0,60}))(\w{1,60})${between}(?![-(@])(${WORD})`, 'y'),
);

/** As in "the -Password parameter is required". */
const PROSE = /^(?:\w{1,4}|parameter|option|switch|argument|takes|value)[.,]?$/;

function findNamedValue(text: string, at: number, findings: SecretSpan[]): number {
  for (const pattern of NAMED_VALUES) {
    const [whole = '', start = '', end = '', word = ''] = matchAt(pattern, text, at) ?? [];
    if (whole === '') continue;
    const quote = /^["']/.test(word) ? 1 : 0;
    const value = word.slice(quote, word.length - quote);
    const secrecy = secrecyOf(start + end);
    const isSure = secrecy === 'password' || (secrecy === 'token' && quote > 0);
    if (secrecy && isLiteral(value) && (isSure ? !PROSE.test(word) : looksSecret(value))) {
      const valueEnd = at + whole.length - quote;
      findings.push({ start: valueEnd - value.length, end: valueEnd, kind: 'secret' });
    }
  }
  return at;
}

export const WINDOWS_RULES: Rule[] = [
  ...PLACES.map((place) =>
    patternRule({ ...place, kind: 'password', ignoreCase: true, accept: isLiteral }),
  ),
  { triggers: ["' |", '" |', "'| ", '"| '], apply: findPipedString },
  { triggers: NAME_TRIGGERS, apply: findNamedValue },
];
