import { LINE_LEAD, matchAt, type Rule } from './rule.js';
import type { SecretSpan } from './spans.js';
import { isLiteral } from './value-shapes.js';

// Every value of a Secret is one, whatever its key says.

const DATA = /(?<=(?:^|[^\w.-]|\\n)(string)?)data\\?["']?[ \t]{0,20}[:=][ \t]?(\{|\r?(?=\n))/iy;
const KIND = /\bkind\\?["']?: ?\\?["']?(\w+)|resource "kubernetes_(\w+?)(?:_v1)?"/g;
const DOCUMENT_BORDER = /\n[-+ ]?---/;
const REACH = 4000;

/** Printed objects are sorted, so their kind follows their data. Written ones begin with it. */
function isInSecret(text: string, at: number): boolean {
  const kindsIn = (part = '') => Array.from(part.matchAll(KIND), (kind) => kind[1] ?? kind[2]);
  const before =
    text
      .slice(Math.max(0, at - REACH), at)
      .split(DOCUMENT_BORDER)
      .at(-1) ?? '';
  const isSorted =
    /apiVersion\W+v1\W+$/.test(before.slice(-60)) && !/kind\W+\w+\W+apiV/.test(before.slice(-90));
  const kind = isSorted ? undefined : kindsIn(before).at(-1);
  const after = text.slice(at, at + REACH).split(DOCUMENT_BORDER)[0];
  return /^secret$/i.test(kind ?? kindsIn(after)[0] ?? '');
}

function hide(value: string, end: number, findings: SecretSpan[]): void {
  if (isLiteral(value)) findings.push({ start: end - value.length, end, kind: 'secret' });
}

const LINE = new RegExp(String.raw`\n(${LINE_LEAD})([^\n]*)`, 'y');
const ENTRY = /^(?:["']?[\w.-]+["']?:(?: +|$))?["']?/;

function readBlock(text: string, from: number, indent: number, findings: SecretSpan[]): number {
  let end = from;
  for (let line = matchAt(LINE, text, end); line; line = matchAt(LINE, text, end)) {
    const [whole, lead = '', content = ''] = line;
    const entry = content.trimEnd();
    const isAside = entry === '' || entry.startsWith('#') || entry.startsWith('{{');
    if (!isAside && lead.length <= indent) break;
    const key = ENTRY.exec(entry)?.[0] ?? '';
    const value = entry.slice(key.length).replace(/["']$/, '');
    if (!isAside) hide(value, end + 1 + lead.length + key.length + value.length, findings);
    end += whole.length;
  }
  return end;
}

const PAIR =
  /[-+\s,]{0,200}\\?["']?[\w.-]{1,200}\\?["']?[ \t]{0,40}[:=] ?(?:(\\?["'])((?:(?!\1)[^\n])*)\1|([\w+/=]+)(?= ?[,}]))/y;

function readObject(text: string, from: number, findings: SecretSpan[]): number {
  let end = from;
  for (let pair = matchAt(PAIR, text, end); pair; pair = matchAt(PAIR, text, end)) {
    const [whole, quote = '', quoted, bare = ''] = pair;
    end += whole.length;
    hide(quoted ?? bare, end - quote.length, findings);
  }
  return end;
}

function findSecretData(text: string, at: number, findings: SecretSpan[]): number {
  const data = matchAt(DATA, text, at);
  if (!data) return at;
  const [whole, prefix = '', opening] = data;
  const end = at + whole.length;
  if (prefix === '' && !isInSecret(text, at)) return end;
  if (opening === '{') return readObject(text, end, findings);
  const before = text.slice(Math.max(0, at - 200), at - prefix.length);
  return readBlock(text, end, before.length - before.lastIndexOf('\n') - 1, findings);
}

const LITERALS = /literals:(?<=secretGenerator:(?:(?!Generator:)[^]){1,2000})/y;
const LITERAL = new RegExp(String.raw`\r?\n${LINE_LEAD}- ["']?[\w.-]{1,200}=([^\r\n"']*)`, 'y');

/** What Kustomize makes a Secret of. */
function findGeneratorLiterals(text: string, at: number, findings: SecretSpan[]): number {
  let end = at + (matchAt(LITERALS, text, at)?.[0].length ?? 0);
  for (let item = matchAt(LITERAL, text, end); item; item = matchAt(LITERAL, text, end)) {
    end += item[0].length;
    hide(item[1] ?? '', end, findings);
    if (/["']/.test(text.charAt(end))) end++;
  }
  return end;
}

export const KUBERNETES_RULES: Rule[] = [
  { triggers: ['data:', 'data"', "data'", 'data\\', 'data ='], apply: findSecretData },
  { triggers: ['literals:'], apply: findGeneratorLiterals },
];
