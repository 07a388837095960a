import { requestIn } from '../../analysis/summary/wrappers.js';
import { isBookkeeping, opensTurn, splitTurns, type SessionEvent } from '../../events/schema.js';
import { leansOnEarlier } from './answers.js';
import { asksSomething, closingOffer, itemsNamed } from './proposal.js';

/** What was said around an event. */
export interface TurnContext {
  /** From 1. */
  turn: number;
  /** What opened the turn: typed words, or an approved plan. */
  prompt: string;
  /** For a prompt such as "yes" or "do 1 and 3": what the agent had proposed, or those items of it. */
  proposal?: string;
  /** For such a prompt: the last one before it that said what was wanted. */
  request?: string;
  /** The agent's last words before the event, or else those that ended the turn. */
  explanation: string | null;
  model: string | null;
}

/** Shorter remarks, such as "Now the test:", explain nothing. */
const SHORTEST_EXPLANATION = 60;

/** A list may be worked off over several turns. */
const REPLIES_SEARCHED = 4;

type Turn = readonly SessionEvent[];

export function turnContexts(events: readonly SessionEvent[]): (eventId: string) => TurnContext {
  const turns = splitTurns(events);
  const turnOf = new Map(
    turns.flatMap((turn, number) => turn.map(({ id }) => [id, number] as const)),
  );
  const contextOf = (eventId: string): TurnContext => {
    const number = turnOf.get(eventId) ?? 0;
    const turn = turns[number] ?? [];
    const position = turn.findIndex(({ id }) => id === eventId);
    const subagent = turn[position]?.subagent;
    const earlier = turn.slice(0, position).filter((event) => event.subagent === subagent);
    const before = earlier.findLast((event) => event.kind === 'reply');
    const closing = turn
      .filter((event) => event.kind === 'reply')
      .findLast((event) => !event.subagent);
    const explanation =
      before && before.text.length >= SHORTEST_EXPLANATION ? before : (closing ?? before);
    const usage = earlier.findLast((event) => event.kind === 'usage');
    return {
      turn: number + 1,
      prompt: openingOf(turn),
      ...backgroundOf(turns, number, turn.slice(0, position)),
      explanation: explanation?.text ?? null,
      model: usage?.model ?? null,
    };
  };
  const known = new Map<string, TurnContext>();
  return (eventId) => {
    const context = known.get(eventId) ?? contextOf(eventId);
    known.set(eventId, context);
    return context;
  };
}

/** `done` is what the turn held before the event. */
function backgroundOf(turns: readonly Turn[], number: number, done: Turn) {
  const lastWordsBefore = (at: number) => lastWordsOf(turns[at - 1] ?? []);
  const leans = (at: number) => {
    const opening = turns[at]?.find(opensTurn);
    if (opening?.kind !== 'prompt') return opening === undefined;
    return !opening.command && leansOnEarlier(requestIn(opening.text), lastWordsBefore(at));
  };
  const prompt = openingOf(turns[number] ?? []);
  const replies = turns.slice(0, number).slice(-REPLIES_SEARCHED).map(lastWordsOf).reverse();
  const [reply = ''] = replies;
  if (!leans(number)) return {};

  let first = number - 1;
  while (first >= 0 && leans(first)) first--;
  const items = replies.map((each) => itemsNamed(prompt, each)).find(({ length }) => length > 0);
  const plan = done.filter((event) => event.kind === 'plan').findLast(({ from }) => !from);
  // After finished work or an interruption, "continue" answers nothing.
  const hasWorked = turns[number - 1]?.some(({ kind }) => kind === 'edit');
  const isAnswer = asksSomething(reply) || (!hasWorked && !wasCutShort(turns[number - 1] ?? []));
  const offer = isAnswer ? closingOffer(reply) : '';
  return {
    proposal: (items?.join('\n') ?? plan?.text ?? offer) || undefined,
    request: openingOf(turns[first] ?? []) || undefined,
  };
}

function wasCutShort(turn: Turn): boolean {
  const last = turn.findLast((event) => !isBookkeeping(event) && event.kind !== 'usage');
  return last?.kind !== 'reply';
}

function lastWordsOf(turn: Turn): string {
  const last = turn.findLast(({ kind, subagent }) => kind === 'reply' && !subagent);
  return last?.kind === 'reply' ? last.text : '';
}

function openingOf(turn: Turn): string {
  const opening = turn.find(opensTurn);
  if (opening?.kind === 'prompt')
    return `${opening.command ?? ''} ${requestIn(opening.text)}`.trim();
  return opening?.kind === 'plan' ? opening.text : '';
}
