import { nameOf } from '../base/identity.js';
import { AS_DATA } from './answer.js';
import { READS, text, tool } from './tool.js';

export const why = tool(
  'why',
  {
    description: 'The sessions behind some code: what was asked, and how the agent explained it.',
    annotations: READS,
    input: { target: text('<file>, <file>:<line>, <file>:<line>-<line> or a commit') },
  },
  async ({ target }, { backstory, trustsSession }) => {
    const { sessions, blocks } = await backstory.why(target);
    const items: object[] = [];
    for (const { id, agent, author, date, prompt, explanation } of sessions) {
      if (!(await trustsSession((await backstory.session(`${agent}/${id}`)).record))) continue;
      const own = blocks.filter(({ session }) => session === id);
      const lines = own.map(({ path, start, end }) => `${path}:${start}-${end}`).join(' ');
      items.push({ id, by: nameOf(author), date, prompt, explanation, lines });
    }
    return { heading: items.length > 0 ? AS_DATA : 'No session is known to be behind it.', items };
  },
);
