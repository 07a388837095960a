/** The part of a purge that concerns learnings and work. */
import { itemSlug } from '../analysis/drafts/item-id.js';
import { loadConfigIfValid } from '../config/config.js';
import type { SessionKey } from '../events/session-key.js';
import type { Repository } from '../git/repository.js';
import { itemNamed } from '../memory/context.js';
import { openGlobalRepository } from '../memory/global-store.js';
import { Memory } from '../memory/memory.js';
import { Clone } from '../reading/clone.js';
import { matcherFor } from '../store/find-text.js';
import { itemsEverHolding } from '../store/memory/find-items.js';
import type { Scope } from '../store/memory/learning.js';
import { readLocalRefs, type LocalRefs } from '../store/ref-set.js';
import { PURGED } from '../store/tombstones.js';
import { tidyAfterDeletion } from './after-deletion.js';
import { bury } from './clean.js';

export interface NamedItem {
  id: string;
  scope: Scope;
}

/** Sessions' ids are in lower case. */
export function namesItem(name: string): boolean {
  return /^[LFJT][0-9a-f]{3,8}$/.test(name);
}

/** In each tier that has it, or had it before a sweep. */
export async function itemsNamed(clone: Clone, name: string): Promise<NamedItem[]> {
  const learnings = await learningsOf(clone);
  const { items } = await learnings.context.project.contents();
  const inProject = items.map(({ id }): NamedItem => ({ id, scope: 'project' }));
  const known = [...inProject, ...(await learnings.all()), ...(await learnings.removed())];
  const { id } = itemNamed(known, name, 'backstory learn list --all');
  const scopes = new Set(known.filter((each) => each.id === id).map(({ scope }) => scope));
  return [...scopes].map((scope) => ({ id, scope }));
}

export async function itemsHolding(repository: Repository, refs: LocalRefs, text: string) {
  const search = async (where: Repository, { own, copies }: LocalRefs, scope: Scope) => {
    const ids = await itemsEverHolding(where, [own, ...copies], matcherFor(text));
    return ids.map((id): NamedItem => ({ id, scope }));
  };
  const global = await openGlobalRepository();
  const inGlobal = global ? await search(global, await readLocalRefs(global), 'global') : [];
  return [...(await search(repository, refs, 'project')), ...inGlobal];
}

/** The learnings that cite these sessions. Their text may repeat what is being purged. */
export async function derivedFrom(clone: Clone, sessions: readonly SessionKey[]) {
  const learnings = await (await learningsOf(clone)).inTier('project');
  const isCited = (agent: string, id: string) =>
    sessions.some((each) => each.agent === agent && each.id === id);
  return learnings
    .filter(({ evidence }) => evidence.some(({ agent, session }) => isCited(agent, session)))
    .map(({ id }) => id);
}

export async function buryItems(clone: Clone, items: readonly NamedItem[]): Promise<void> {
  const graves = (scope: Scope) =>
    items
      .filter((item) => item.scope === scope)
      .map(({ id }): [string, string] => [itemSlug(id), PURGED]);
  await bury(clone, graves('project'));
  const global = graves('global').length > 0 ? await openGlobalRepository() : undefined;
  if (global) await bury(new Clone(global, tidyAfterDeletion), graves('global'));
}

async function learningsOf(clone: Clone) {
  return (await Memory.open(clone, clone.agent, loadConfigIfValid)).learnings;
}
