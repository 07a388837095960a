import * as z from 'zod/mini';
import { CATEGORIES } from '../analysis/drafts/draft.js';
import { BackstoryError } from '../base/errors.js';
import { oneLine } from '../base/text.js';
import { LEARNING_KINDS, type Citation } from '../store/memory/fields.js';
import { standingOf } from './reading.js';
import { ADDS, optionalText, text, tool, type Call } from './tool.js';

/** A few letters are found in any prompt, and prove nothing. */
const SHORTEST_QUOTE = 12;

export const save = tool(
  'save',
  {
    description: 'Propose a learning for the team. It is a draft until a person accepts it.',
    annotations: { ...ADDS, idempotentHint: true },
    input: {
      text: text('One or two sentences that make sense without this conversation'),
      quote: optionalText("If the user said it in this session: the user's exact words"),
      kind: z.optional(z.enum(LEARNING_KINDS)),
      category: z.optional(z.enum(CATEGORIES)),
      tags: z.optional(z.array(z.string())),
      paths: z.optional(z.array(text('A path, folder or glob that it is about'))),
    },
  },
  async ({ quote, ...input }, call) => {
    const cited = quote === undefined ? undefined : await promptWith(call, quote);
    const source = cited && { evidence: [cited], quoted: true };
    const { learning, isNew } = await call.memory.learnings.add(input, source);
    const saved = { id: learning.id, status: standingOf(learning) };
    if (!isNew) return { heading: 'It was there already, and is unchanged.', items: [saved] };

    const lines = ['Saved as a draft. The user can accept it with: backstory learn review'];
    if (quote !== undefined && !cited) {
      lines.push('The quote is in no typed prompt of this session, so the draft is in your name.');
    }
    return { heading: lines.join('\n'), items: [{ ...saved, fromUser: cited !== undefined }] };
  },
);

/** The last prompt of the current session in which a person typed these words. */
async function promptWith({ backstory, memory }: Call, quote: string) {
  const current = memory.learnings.context.agent?.session;
  const words = comparable(quote);
  if (!current || words === '') return undefined;
  const session = await backstory
    .session(`${current.agent}/${current.id}`)
    .catch((error: unknown) => {
      if (!(error instanceof BackstoryError)) throw error;
    });
  if (session?.record.id !== current.id) return undefined;

  const prompt = (await session.events()).findLast((event) => {
    if (event.kind !== 'prompt' || event.subagent) return false;
    const typed = comparable(event.text);
    return words.length < SHORTEST_QUOTE ? typed === words : typed.includes(words);
  });
  return (
    prompt && ({ agent: current.agent, session: current.id, event: prompt.id } satisfies Citation)
  );
}

function comparable(text: string): string {
  return oneLine(text).normalize().toLowerCase();
}
