/** Running totals of tokens, in which each reply counts once, as it stood at its longest. */
import { lookUpPacked, putPacked, type PackedTable } from '../../base/packed-table.js';
import { compareText } from '../../base/text.js';
import { replyOf, type EventOf } from '../../events/schema.js';
import type { Summary } from './schema.js';

type Tokens = Summary['usage'][string]['main'];

interface Total {
  model: string;
  thread: 'main' | 'subagents';
  replies: number;
  tokens: Tokens;
}

/** Plain JSON. */
export interface TokenTally {
  totals: Total[];
  /** By reply: the position of its total, and what it added there. */
  counted: PackedTable;
}

const noTokens = (): Tokens => ({ input: 0, output: 0, cacheRead: 0, cacheWrite: 0 });

export function emptyTokenTally(): TokenTally {
  return { totals: [], counted: {} };
}

export function addUsage(tally: TokenTally, event: EventOf<'usage'>): void {
  const { model, input, output, cacheRead, cacheWrite } = event;
  const reply = replyOf(event);
  const earlier = countedFor(tally, reply);
  if (earlier && output <= earlier.tokens.output) return;
  if (earlier) count(earlier.total, earlier.tokens, -1);

  const total = totalOf(tally, model, event.subagent === undefined ? 'main' : 'subagents');
  count(total, event, 1);
  const entry = [tally.totals.indexOf(total), input, output, cacheRead, cacheWrite];
  putPacked(tally.counted, reply, entry.join());
}

export function usageOf({ totals }: TokenTally): Summary['usage'] {
  const models = new Map<string, Summary['usage'][string]>();
  for (const { model, thread, tokens } of totals.filter(({ replies }) => replies > 0)) {
    const usage = models.get(model) ?? { main: noTokens(), subagents: noTokens() };
    models.set(model, { ...usage, [thread]: { ...tokens } });
  }
  return Object.fromEntries([...models].sort(([a], [b]) => compareText(a, b)));
}

function countedFor({ totals, counted }: TokenTally, reply: string) {
  const entry = lookUpPacked(counted, reply)?.split(',').map(Number);
  if (!entry) return undefined;
  const [position = 0, input = 0, output = 0, cacheRead = 0, cacheWrite = 0] = entry;
  const total = totals[position];
  return total && { total, tokens: { input, output, cacheRead, cacheWrite } };
}

function totalOf({ totals }: TokenTally, model: string, thread: Total['thread']): Total {
  const known = totals.find((each) => each.model === model && each.thread === thread);
  if (known) return known;
  const total = { model, thread, replies: 0, tokens: noTokens() };
  totals.push(total);
  return total;
}

function count(total: Total, tokens: Tokens, sign: 1 | -1): void {
  total.replies += sign;
  total.tokens.input += sign * tokens.input;
  total.tokens.output += sign * tokens.output;
  total.tokens.cacheRead += sign * tokens.cacheRead;
  total.tokens.cacheWrite += sign * tokens.cacheWrite;
}
