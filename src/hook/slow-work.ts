/**
 * What a hook cannot answer from its table: at a session's start, and after memory changed. It is a
 * bundle of its own, so that no other hook pays for loading it.
 */
import { Backstory, openBackstory } from '../api/backstory.js';
import type { SessionKey } from '../events/session-key.js';
import { Repository } from '../git/repository.js';
import { Memory } from '../memory/memory.js';
import { openingSections, type Section } from '../memory/recall/opening.js';
import type { RecallTable } from '../memory/recall/table.js';

export async function buildRecallTable(workTree: string): Promise<RecallTable> {
  return (await Memory.asStored(new Backstory(await Repository.open(workTree)))).table();
}

export function opening(workTree: string, session: SessionKey): Promise<Section[]> {
  const agent = { agent: session.agent, session };
  return openingSections(openBackstory(workTree, { agent }), session);
}
