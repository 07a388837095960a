/** Finds words in all that a session's row and timeline show. */
import type { ReportSession, TimelineStep } from '../../insight/report/data.js';

export interface Query {
  /** Each word, or each run of words in quotation marks. A session must have them all. */
  terms: RegExp[];
  /** All of them, in the order in which they were typed. */
  phrase: RegExp;
}

const TERM = /["“”„]([^"“”„]*)(?:["“”„]|$)|[^\s"“”„]+/g;
/** Between two texts of a session, where no phrase can match across it. */
const SEPARATOR = '\0';
const SNIPPET = { before: 50, after: 130 };

/** Undefined when there is nothing to look for. */
export function queryOf(typed = ''): Query | undefined {
  const unquoted = typed.trim().replace(/^(['`])(.+)\1$/, '"$2"');
  const terms = [...unquoted.matchAll(TERM)]
    .map(([word, quoted = word]) => quoted.trim())
    .filter(Boolean)
    .map((term) => term.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\s+/g, '\\s+'));
  if (terms.length === 0) return undefined;
  return {
    terms: terms.map((term) => new RegExp(term, 'i')),
    // A pasted error has quotation marks of its own.
    phrase: new RegExp(terms.join('[\\s"“”„]+'), 'i'),
  };
}

/** What to mark in a text: the phrase, or any of its terms. Undefined unless the text has them all. */
export function patternIn(text: string, { terms, phrase }: Query): RegExp | undefined {
  if (phrase.test(text)) return phrase;
  if (!terms.every((term) => term.test(text))) return undefined;
  return new RegExp(terms.map(({ source }) => source).join('|'), 'i');
}

/** The first match, with the words around it. */
export function snippetOf(text: string, pattern: RegExp): string {
  const { index = 0, 0: match = '' } = pattern.exec(text) ?? {};
  const end = index + match.length;
  const start = text.lastIndexOf(SEPARATOR, index) + 1;
  const stop = text.indexOf(SEPARATOR, end);
  const [from, to] = [Math.max(start, index - SNIPPET.before), Math.min(stop, end + SNIPPET.after)];
  return `${from > start ? '…' : ''}${text.slice(from, to)}${to < stop ? '…' : ''}`;
}

const texts = new WeakMap<ReportSession, string>();

/** The timeline comes first, so that a snippet is taken from there. */
export function textOf(session: ReportSession): string {
  const known = texts.get(session);
  if (known !== undefined) return known;
  const { id, intent, author, agent, type, risk, project, branches, files, outcome } = session;
  const parts = [
    ...(session.timeline ?? []).flatMap(({ steps }) => steps.flatMap(textsOfStep)),
    ...[intent, outcome?.summary ?? '', ...files, ...branches],
    ...[id, author, agent, type, `${risk} risk`, project],
  ];
  const text = parts.join(SEPARATOR) + SEPARATOR;
  texts.set(session, text);
  return text;
}

export function textsOfStep({ text, error, output, patch }: TimelineStep): string[] {
  return [text, error, output, patch].filter((each) => each !== undefined);
}
