import { findBareKeyLines } from './private-keys.js';
import { WORD_START } from './rule.js';
import { runVisitor } from './runs.js';
import type { SecretSpan } from './spans.js';
import { isRandomMixedCase } from './value-shapes.js';

// Secrets with no prefix to trigger on. All of them hold a long run of these characters.
const visitRuns = runVisitor(/[\w+/.~:-]/, 36);
// Room for what WORD_START and the formats look at around a run.
const CONTEXT = 24;

const FORMATS: [issuer: string, pattern: RegExp, mustLookRandom: boolean][] = [
  ['Airtable', /pat[A-Za-z\d]{14}\.[a-f\d]{64}/, false],
  ['Azure AD', /[\w~.-]{3}[78]Q~[\w~.-]{31,34}/, true],
  ['Azure', /[A-Za-z\d]{52}JQQJ99[A-Za-z\d]{26,30}/, false],
  ['Discord', /[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,40}/, true],
  ['Mailchimp', /[a-f\d]{32}-us\d{1,2}\b/, false],
  ['Telegram', /\d{8,10}:AA[\w-]{32,34}/, false],
  ['Terraform', /[A-Za-z\d]{14}\.atlasv1\.[\w=-]{60,}/, false],
];
const MARK_OF_A_FORMAT = /pat\w{14}\.|Q~|JQQJ99|\.[\w-]{6}\.[\w-]{27}|-us\d|\d:AA|\.atlasv1\./;

// Forty characters of base64 that are no part of a longer value, a digest or an address.
const AWS_SECRET = String.raw`(?:(?<=^|[^\w+/\\%-]|(?:^|\s|\\n)[-+])|(?<=[A-Za-z\d])${WORD_START})(?<!\w\.|(?:sha\d{1,3}|h1|base64)[:,=])[A-Za-z\d+/]{40}(?![\w+/=-]|\.\w)`;

const awsSecret = new RegExp(AWS_SECRET, 'g');
const formats = FORMATS.map(([, pattern, mustLookRandom]) => ({
  pattern: new RegExp(pattern, 'g'),
  mustLookRandom,
}));
const LONG_BASE64 = /[A-Za-z\d+/]{40}/;

function findInRun(text: string, start: number, end: number, findings: SecretSpan[]): number {
  const run = text.slice(start, end);

  function collect(pattern: RegExp, mustLookRandom: boolean): void {
    const offset = Math.max(0, start - CONTEXT);
    for (const match of text.slice(offset, end + 1).matchAll(pattern)) {
      if (mustLookRandom && !isRandomMixedCase(match[0])) continue;
      const from = offset + match.index;
      findings.push({ start: from, end: from + match[0].length, kind: 'token' });
    }
  }

  if (MARK_OF_A_FORMAT.test(run)) {
    for (const { pattern, mustLookRandom } of formats) collect(pattern, mustLookRandom);
  }
  if (!/[A-Z]/.test(run) || !LONG_BASE64.test(run)) return end;
  const afterKey = findBareKeyLines(text, start, end, findings);
  if (afterKey > end) return afterKey;
  collect(awsSecret, true);
  return end;
}

export function findUnprefixedTokens(text: string, findings: SecretSpan[]): void {
  visitRuns(text, (start, end) => findInRun(text, start, end, findings));
}
