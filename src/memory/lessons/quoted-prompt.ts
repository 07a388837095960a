/** Finds the prompt in which a person typed the words that an agent quotes. */
import type { AgentShell } from '../../agents/shell.js';
import { oneLine } from '../../base/text.js';
import type { EventOf, SessionEvent } from '../../events/schema.js';
import { sessionSlug, type SessionKey } from '../../events/session-key.js';
import { Clone } from '../../reading/clone.js';
import type { SessionRecord } from '../../store/index/record.js';
import type { Citation } from '../../store/memory/fields.js';
import { readNudge, recentNudges } from './nudges.js';

export interface QuotedPrompt {
  citation: Citation;
  prompt: EventOf<'prompt'>;
  /** What the main thread did before it, oldest first. */
  before: SessionEvent[];
  /** It is the person's last prompt, and the agent was nudged about it. */
  wasNudged: boolean;
}

/** A few letters are found in any prompt, and prove nothing. */
const SHORTEST_QUOTE = 12;
/** What these tools return is anybody's text, and can pass for a refusal. */
const FOREIGN_TOOL = /^(?:mcp__|Web)/;

export async function quotedPrompt(
  clone: Clone,
  agent: AgentShell,
  quote: string,
): Promise<QuotedPrompt | undefined> {
  const { commonDir } = clone.repository;
  const catalog = await clone.heldCatalog();
  const recordOf = (key: SessionKey) => catalog.recordOfSlug(sessionSlug(key));
  const findIn = async (record: SessionRecord | undefined) => {
    const events = record && (await catalog.eventsIfReadable(record));
    return events && promptIn(record, events, quote, readNudge(commonDir, record)?.isOpen === true);
  };
  const own = agent.session && (await recordOf(agent.session));
  const found = await findIn(own);
  if (found || (agent.session && (agent.agent !== 'mcp' || !own))) return found;

  // Some agents do not say which session is asking, and a server outlives the one that started it.
  for (const nudge of recentNudges(commonDir)) {
    const record = await recordOf(nudge);
    const other = record && record.date > (own?.end ?? '') ? await findIn(record) : undefined;
    if (other?.wasNudged) return other;
  }
  return undefined;
}

export function holdsQuote(text: string, quote: string): boolean {
  const [typed = '', words = ''] = [text, quote].map((each) =>
    oneLine(each).normalize().toLowerCase().replaceAll('’', "'"),
  );
  return words !== '' && (words.length < SHORTEST_QUOTE ? typed === words : typed.includes(words));
}

function promptIn(
  session: SessionKey,
  all: readonly SessionEvent[],
  quote: string,
  isOpen: boolean,
): QuotedPrompt | undefined {
  const events = all.filter(({ subagent }) => !subagent);
  const prompts = events.filter((event) => event.kind === 'prompt');
  const prompt = prompts.findLast(({ text }) => holdsQuote(text, quote));
  if (!prompt) return undefined;
  const before = events.slice(0, events.indexOf(prompt));
  const refused = before.findLast((event) => event.kind === 'refusal');
  // No hook fires at a refusal, so an agent may save before it is nudged.
  const isNudge = prompt.via === 'refusal' ? !FOREIGN_TOOL.test(refused?.tool ?? '') : isOpen;
  return {
    citation: { agent: session.agent, session: session.id, event: prompt.id },
    prompt,
    before,
    wasNudged: isNudge && prompt === prompts.at(-1),
  };
}
