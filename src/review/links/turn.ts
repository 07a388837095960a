import { requestIn } from '../../analysis/summary/wrappers.js';
import { opensTurn, splitTurns, type SessionEvent } from '../../events/schema.js';

/** What was said around an event. */
export interface TurnContext {
  /** From 1. */
  turn: number;
  /** What opened the turn: typed words, or an approved plan. */
  prompt: string;
  /** The agent's last words before the event, or else those that ended the turn. */
  explanation: string | null;
  model: string | null;
}

/** Shorter remarks, such as "Now the test:", explain nothing. */
const SHORTEST_EXPLANATION = 60;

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

function openingOf(turn: readonly SessionEvent[]): string {
  const opening = turn.find(opensTurn);
  if (opening?.kind === 'prompt')
    return `${opening.command ?? ''} ${requestIn(opening.text)}`.trim();
  return opening?.kind === 'plan' ? opening.text : '';
}
