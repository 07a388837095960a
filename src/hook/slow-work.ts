/**
 * What a hook cannot answer from its table: at a session's start, and after memory changed. It is a
 * bundle of its own, so that no other hook pays for loading it.
 */
import { Backstory, openBackstory } from '../api/backstory.js';
import { abbreviated } from '../base/text.js';
import { loadConfigIfValid } from '../config/config.js';
import type { SessionKey } from '../events/session-key.js';
import { Repository } from '../git/repository.js';
import type { Decision } from '../memory/lessons/codes.js';
import { decide } from '../memory/lessons/decide.js';
import { Memory } from '../memory/memory.js';
import { pinnedOnDefaultBranch } from '../memory/pinned/in-force.js';
import { currentSubjects } from '../memory/recall/build-subjects.js';
import { buildTable } from '../memory/recall/build.js';
import { openingSections, type Section } from '../memory/recall/opening.js';
import type { Subjects } from '../memory/recall/subjects.js';
import type { RecallTable } from '../memory/recall/table.js';
import { sharingOutlook } from '../sync/outlook.js';
import { markPrivate } from '../sync/private.js';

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

export async function hasPinnedRules(workTree: string): Promise<boolean> {
  const repository = await Repository.open(workTree);
  const pinned = await pinnedOnDefaultBranch(repository, await repository.config());
  return pinned.rules.length > 0;
}

/** A sentence for the person. Undefined if they have asked for quiet. */
export async function whereSessionGoes(workTree: string, session: SessionKey) {
  const repository = await Repository.open(workTree);
  const git = await repository.config();
  if ((await loadConfigIfValid(workTree, git)).quiet) return undefined;
  return sharingOutlook(repository, git, session);
}

export async function makePrivate(workTree: string, session: SessionKey): Promise<string> {
  const { id, pushedTo } = await markPrivate(await Repository.open(workTree), session);
  const name = abbreviated(id);
  if (pushedTo.length === 0) {
    return `This session is private, and stays on this machine. To undo that, in a terminal: backstory private ${name} --off`;
  }
  return `This session is private from now on, but ${pushedTo.join(', ')} has its earlier turns. To remove them, in a terminal: backstory purge ${name}`;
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
