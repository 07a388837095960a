import * as z from 'zod/mini';
import { CATEGORIES } from '../analysis/drafts/draft.js';
import { LEARNING_KINDS } from '../store/memory/fields.js';
import { standingOf } from './reading.js';
import { ADDS, optionalText, text, tool } from './tool.js';

export const save = tool(
  'save',
  {
    description: 'Propose a lesson for the team. It is a draft until a person accepts it.',
    annotations: { ...ADDS, idempotentHint: true },
    input: {
      text: text(
        'One or two sentences that say what to do, and make sense without this conversation',
      ),
      quote: optionalText("If the user said it in this session: the user's exact words"),
      commands: z.optional(
        z.array(text('The start of a command that it should precede, such as "git push"')),
      ),
      paths: z.optional(z.array(text('A path, folder or glob that it is about'))),
      error: optionalText('The error line that it is the fix for'),
      when: optionalText('A phrase that says when it applies'),
      kind: z.optional(z.enum(LEARNING_KINDS)),
      category: z.optional(z.enum(CATEGORIES)),
      tags: z.optional(z.array(z.string())),
    },
  },
  async ({ quote, commands, ...input }, { memory }) => {
    const result = await memory.save({ ...input, onCommands: commands }, { quote });
    const { learning, isNew, isQuoted, waitsBecause } = result;
    const saved = { id: learning.id, status: standingOf(learning) };
    if (!isNew)
      return {
        heading: 'It was there already, and its text is unchanged.',
        items: [{ ...saved, text: learning.text }],
      };

    const lines = [
      learning.onTrial
        ? 'Saved, and in use for this user. They decide whether the team gets it.'
        : 'Saved as a draft. The user can accept it with: backstory learn review',
    ];
    if (quote !== undefined && !isQuoted) {
      lines.push('The quote is in no typed prompt of this session, so the draft is in your name.');
    }
    return { heading: lines.join('\n'), items: [{ ...saved, fromUser: isQuoted, waitsBecause }] };
  },
);
