/** What was asked, decided and corrected. */
import { correctionsIn } from '../analysis/corrections/corrections.js';
import { requestsOf } from '../analysis/summary/requests.js';
import { sentencesOf } from '../base/sentences.js';
import { oneLine, shortenAtWord } from '../base/text.js';
import type { SessionEvent } from '../events/schema.js';
import { endingOf, type Ending } from './ending.js';
import { excerpt } from './excerpt.js';
import { exchangesIn, type Exchange } from './exchanges.js';

export interface Decision {
  by: 'person' | 'agent';
  text: string;
  /** What the agent had asked, where the text is an answer. */
  question?: string;
}

export interface Conversation {
  /** The opening request, whole where it is short. Null when the session began with a plan. */
  goal: string | null;
  /** The latest that a person approved. */
  plan: string | null;
  /** The turns before the last, each with the start of the agent's answer. The goal has no text. */
  progress: { request: string | null; outcome: string | null }[];
  decisions: Decision[];
  corrections: { text: string; after: string }[];
  ending: Ending;
}

const LENGTHS = { goal: 1500, plan: 2500, firstOutcome: 500, request: 160, line: 240 };
/** A session may open with a greeting. */
const OPENINGS_TRIED = 3;
/** A longer prompt that follows a question is more likely a new request. */
const LONGEST_ANSWER = 160;
/** "Which one?" needs the sentence before it. */
const SHORTEST_QUESTION = 40;
const CHOICE =
  /\b(?:(?:I|we)(?:'ve| have)? (?:decided|chose|opted|went with|left|kept|skipped)|deliberately|intentionally|root cause (?:is|was))\b/i;
/** Without a reason, "instead of" only describes a change. */
const ALTERNATIVE = /\b(?:instead of|rather than)\b/i;
const REASON = /\b(?:because|since|so that|to avoid|otherwise)\b/i;

export function conversationOf(all: readonly SessionEvent[]): Conversation {
  const events = all.filter(({ subagent }) => subagent === undefined);
  const exchanges = exchangesIn(events);
  const corrections = correctionsIn(events);
  const corrects = ({ opening }: Exchange) => corrections.some(({ event }) => event === opening.id);
  const first = exchanges.slice(0, OPENINGS_TRIED).find(hasSubject) ?? exchanges[0];
  const plan = events.findLast((event) => event.kind === 'plan');
  const lastTurn = exchanges.slice(
    Math.max(
      0,
      exchanges.findLastIndex(({ opensTurn }) => opensTurn),
    ),
  );

  return {
    goal: first?.opening.kind === 'prompt' ? excerpt(first.words, LENGTHS.goal) : null,
    plan: plan ? excerpt(plan.text, LENGTHS.plan) : null,
    progress: exchanges
      .filter((each) => !lastTurn.includes(each) && (hasSubject(each) || each.changesFiles))
      .filter((each) => each.answer !== undefined || !corrects(each))
      .map((each) => stepOf(each, each === first))
      .filter(({ request, outcome }) => request !== null || outcome !== null),
    decisions: exchanges.flatMap((each, position) => [
      ...(corrects(each) ? [] : answerIn(each, exchanges[position - 1])),
      ...(lastTurn.includes(each) ? [] : choicesIn(each.answer ?? '')),
    ]),
    corrections: corrections.map(({ text, after }) => ({ text, after })),
    ending: endingOf(
      events,
      lastTurn.filter((each) => each !== first),
    ),
  };
}

/** "Yes" and "commit it" tell the next agent nothing. */
function hasSubject({ opening, words }: Exchange): boolean {
  if (opening.kind === 'plan') return true;
  const [request] = words === '' ? [] : requestsOf([opening]);
  if (!request) return false;
  return request.clear || request.pointsElsewhere || request.paste !== '';
}

/** Where a goal only points to a ticket, the first answer says what was found there. */
function stepOf({ words, answer }: Exchange, isFirst: boolean) {
  const said = sentencesOf(answer ?? '').join(' ');
  return {
    request: isFirst || words === '' ? null : line(words, LENGTHS.request),
    outcome: line(said, isFirst ? LENGTHS.firstOutcome : LENGTHS.line) || null,
  };
}

function answerIn({ opening, words }: Exchange, previous: Exchange | undefined): Decision[] {
  if (opening.kind !== 'prompt' || opening.command || words === '' || words.endsWith('?'))
    return [];
  if (opening.via === 'answer') return [{ by: 'person', text: line(words) }];
  const question = words.length <= LONGEST_ANSWER && closingQuestion(previous?.answer ?? '');
  return question ? [{ by: 'person', text: line(words), question }] : [];
}

function closingQuestion(reply: string): string | undefined {
  const sentences = sentencesOf(reply);
  const last = sentences.at(-1);
  if (!last?.endsWith('?')) return undefined;
  const withContext = sentences.slice(-2).join(' ');
  const needsContext = last.length < SHORTEST_QUESTION && withContext.length <= LENGTHS.line;
  return needsContext ? withContext : line(last);
}

function choicesIn(reply: string): Decision[] {
  return sentencesOf(reply)
    .filter((sentence) => !/[?:]$/.test(sentence))
    .filter((text) => CHOICE.test(text) || (ALTERNATIVE.test(text) && REASON.test(text)))
    .map((sentence) => ({ by: 'agent', text: line(sentence) }));
}

function line(text: string, limit = LENGTHS.line): string {
  return shortenAtWord(oneLine(text), limit);
}
