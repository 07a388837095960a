import type { SessionEvent } from '../events/schema.js';
import { excerpt } from './excerpt.js';
import { agentsDeedOf, asksSomething, type Exchange } from './exchanges.js';

/** Where the conversation stopped. */
export interface Ending {
  state: 'answered' | 'interrupted' | 'unfinished';
  /** What the person said in the last turn, unless that is the goal. */
  request: string | null;
  /** The agent's last words. */
  reply: string | null;
  /** They came before the last request. */
  replyIsEarlier: boolean;
  /** What the agent did after them. */
  steps: string[];
}

const LENGTHS = { request: 800, reply: 2000 };
const LAST_STEPS = 5;
/** In the middle of a turn the agent's replies are short, and one alone says little. */
const REPLIES_MID_TURN = 4;

export function endingOf(events: readonly SessionEvent[], lastTurn: readonly Exchange[]): Ending {
  const repliedAt = events.findLastIndex(({ kind }) => kind === 'reply');
  const after = events.slice(repliedAt + 1);
  const steps = after.flatMap((event) => agentsDeedOf(event) ?? []);
  const isAsked = after.some(asksSomething);
  let state: Ending['state'] = isAsked || steps.length > 0 ? 'unfinished' : 'answered';
  if (after.some(({ kind }) => kind === 'interrupt')) state = 'interrupted';

  const before = events.slice(0, repliedAt + 1);
  const replies = before
    .slice(before.findLastIndex(asksSomething) + 1)
    .flatMap((event) => (event.kind === 'reply' ? event.text : []))
    .slice(state === 'answered' || isAsked ? -1 : -REPLIES_MID_TURN);
  return {
    state,
    request: excerpt(lastTurn.map(({ words }) => words).join('\n'), LENGTHS.request) || null,
    reply: excerpt(replies.join('\n'), LENGTHS.reply) || null,
    replyIsEarlier: isAsked,
    steps: steps.slice(-LAST_STEPS),
  };
}
