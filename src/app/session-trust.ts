import { syncedRemotes } from '../config/remotes.js';
import type { MemoryContext } from '../memory/context.js';
import { sessionSlug } from '../model/session-key.js';
import type { SessionRecord } from '../store/index/record.js';
import { IndexTree } from '../store/index/tree.js';
import { NAMESPACE } from '../store/layout.js';
import { isCopyOf } from '../store/ref-set.js';
import { unlessUnreadable } from '../store/stored-json.js';
import type { Backstory } from './backstory.js';

/** Whether a session may reach this user's agent: by `memory.trust`, and by the remote it came from. */
export async function sessionTrust(backstory: Backstory, context: MemoryContext) {
  const remotes = syncedRemotes(context.git).filter(({ trusted }) => trusted);
  const isTrusted = (namespace: string) => remotes.some(({ name }) => isCopyOf(namespace, name));
  const { copies } = await backstory.settle();
  const trusted = copies.filter(({ namespace }) => isTrusted(namespace));
  const { supply } = await backstory.heldCatalog();

  return async (record: SessionRecord): Promise<boolean> => {
    if (!context.trustsSession(record)) return false;
    if (trusted.length === copies.length) return true;
    const ref = await supply.refOf(record);
    if (ref) return ref.startsWith(`${NAMESPACE}/`) || isTrusted(ref.split('/', 3).join('/'));
    for (const { index, namespace } of trusted) {
      const opening = IndexTree.open(backstory.repository.objects, index, namespace);
      const tree = await unlessUnreadable(opening, () => undefined);
      if ((await tree?.recordOfSlug(sessionSlug(record)))?.tip === record.tip) return true;
    }
    return false;
  };
}
