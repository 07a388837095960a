/**
 * What a hook cannot answer from its table: at a session's start, and after memory changed. It is a
 * bundle of its own, so that no other hook pays for loading it.
 */
import { Backstory, openBackstory } from '../api/backstory.js';
import type { SessionKey } from '../events/session-key.js';
import { Repository } from '../git/repository.js';
import type { Decision } from '../memory/lessons/codes.js';
import { decide } from '../memory/lessons/decide.js';
import { Memory } from '../memory/memory.js';
import { buildTable } from '../memory/recall/build.js';
import { currentSubjects } from '../memory/recall/build-subjects.js';
import { openingSections, type Section } from '../memory/recall/opening.js';
import type { Subjects } from '../memory/recall/subjects.js';
import type { RecallTable } from '../memory/recall/table.js';

export async function buildRecallTable(workTree: string): Promise<RecallTable> {
  const { learnings } = await Memory.asStored(new Backstory(await Repository.open(workTree)));
  return buildTable(learnings);
}

export async function buildSubjects(workTree: string): Promise<Subjects> {
  return currentSubjects(new Backstory(await Repository.open(workTree)));
}

export function opening(workTree: string, session: SessionKey): Promise<Section[]> {
  const agent = { agent: session.agent, session };
  return openingSections(openBackstory(workTree, { agent }), session);
}

/** The code that came with it shows that a person typed it. */
export async function carryOut(workTree: string, decision: Decision): Promise<string> {
  const backstory = new Backstory(await Repository.open(workTree), { isPerson: true });
  const { learnings } = await Memory.asStored(backstory);
  try {
    return await decide(learnings, decision);
  } finally {
    learnings.context.close();
    backstory.close();
  }
}
