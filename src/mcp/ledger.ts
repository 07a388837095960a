import * as z from 'zod/mini';
import { nameOf } from '../base/identity.js';
import { itemNamed } from '../memory/context.js';
import { WORK_KINDS } from '../store/memory/fields.js';
import type { WorkItem } from '../store/memory/work.js';
import { AS_DATA } from './answer.js';
import { ADDS, optionalText, READS, text, tool, type Call } from './tool.js';

const id = text('From work_list');

export const workList = tool(
  'work_list',
  { description: "The team's open features, jobs and tasks.", annotations: READS, input: {} },
  async (_, call) => {
    const items = (await trustedWork(call)).map(workItem);
    const heading = items.length > 0 ? AS_DATA : 'There is no open work.';
    return { heading, items, more: () => 'See them all with: backstory work list' };
  },
);

export const workAdd = tool(
  'work_add',
  {
    description: 'Add a feature (a branch), a job (a commit) or a task (a step of a job).',
    annotations: ADDS,
    input: {
      text: text('Its title'),
      kind: z.optional(z.enum([...WORK_KINDS, 'fix', 'docs'])),
      parent: optionalText('The id of the feature or job that holds it'),
    },
  },
  async (input, { memory }) => ({
    heading:
      'Added. The team sees it once the user runs "backstory work accept". A commit whose subject starts with a job\'s id and ":" closes that job.',
    items: [workItem(await memory.ledger.add(input))],
  }),
);

export const workStart = tool(
  'work_start',
  { description: 'Mark a piece of work as started.', annotations: ADDS, input: { id } },
  async (input, call) => {
    const item = await call.memory.ledger.start(await trustedId(call, input.id));
    return { heading: `Started. ${AS_DATA}`, items: [workItem(item)] };
  },
);

export const workClose = tool(
  'work_close',
  {
    description: 'Close a piece of work, with all that it holds.',
    annotations: ADDS,
    input: { id },
  },
  async (input, call) => {
    const item = await call.memory.ledger.close(await trustedId(call, input.id));
    return { heading: `Closed. ${AS_DATA}`, items: [workItem(item)] };
  },
);

async function trustedWork({ memory }: Call, { all = false } = {}): Promise<WorkItem[]> {
  const { context } = memory.learnings;
  const work = await memory.ledger.list({ all });
  const { items } = await context.project.contents();
  const trusted = new Set(
    items.filter((item) => context.trust.ofWork(item)).map((item) => item.id),
  );
  return work.filter((item) => trusted.has(item.id));
}

async function trustedId(call: Call, name: string): Promise<string> {
  return itemNamed(await trustedWork(call, { all: true }), name, 'work_list').id;
}

function workItem({ id, kind, status, text, author, parent, branch }: WorkItem): object {
  return { id, kind, status, text, by: nameOf(author), parent, branch };
}
