import { authorOf } from '../config/config.js';
import { privateSessions } from '../config/remotes.js';
import { sessionSlug } from '../events/session-key.js';
import { MEMORY, NAMESPACE } from '../store/layout.js';
import type { Citation } from '../store/memory/fields.js';
import {
  accepts,
  isRemoved,
  operationsOf,
  proposes,
  type ItemLog,
  type Operation,
} from '../store/memory/log.js';
import { mergeMemory, unpurged, withoutPurged } from '../store/memory/merge.js';
import { ruleNewsBetween } from '../store/memory/rule-news.js';
import { MemoryStore } from '../store/memory/store.js';
import { MemoryTree } from '../store/memory/tree.js';
import { ownershipTest } from '../store/ownership.js';
import { unlessUnreadable } from '../store/stored-json.js';
import { PURGED } from '../store/tombstones.js';
import type { Sides } from './session-versions.js';

type NamedOperation = Operation & { name: string };

const RESTART = "rewriting the memory's history after a purge";

/** Gives the remote a commit on its own tip, with what it once had and what may be shared of ours. */
export async function exchangeMemory(sides: Sides): Promise<void> {
  const { round, store, held, deleted } = sides;
  const { repository, tally } = round;
  const open = async (tip: string | undefined) =>
    (await unlessUnreadable(MemoryTree.open(repository.objects, tip))) ??
    MemoryTree.empty(repository.objects);
  const theirs = store.memory;
  const copy = await open(round.copies().memory);
  const ownTip = round.local.get(`${NAMESPACE}/${MEMORY}`);
  const own = await open(ownTip);

  // A remote that lost its memory gets the history back too, which holds what was swept away.
  const complete =
    !theirs.tip && copy.tip
      ? await withoutPurged(repository, copy, deleted)
      : await mergeMemory(repository, theirs, copy, deleted);
  await round.moveCopies([
    { name: MEMORY, to: (await withoutPurged(repository, complete, deleted)).tip },
  ]);
  for (const id of await unpurged(await theirs.idsChanged(copy), deleted)) {
    tally.itemsFetched.add(id);
    const news = ruleNewsBetween(await copy.log(id), await complete.log(id));
    if (news) tally.rules.set(id, news);
  }
  if (round.connection.remote.trusted && own.tip === ownTip) {
    const merged = own.tip
      ? await mergeMemory(repository, own, complete, held.tombstones)
      : await withoutPurged(repository, complete, held.tombstones);
    await round.moveOwn([{ name: MEMORY, to: merged.tip }]);
  }
  if (!round.mayPush || (complete !== theirs && !round.mayRestore)) return;

  const unsent = round.options.publishes === undefined ? await own.idsChanged(complete) : [];
  const ids = await unpurged(unsent, deleted);
  const logs = await shareable(sides, await own.logs(ids), complete);
  // What was swept away before it was sent gets a commit of its own, so that the history has it.
  const beforeSweep = logs.filter(isRemoved).map(({ id, files }) => ({ id, files }));
  const unswept = await complete.with(repository, beforeSweep, { message: 'Share memory' });
  const wanted = await unswept.with(repository, logs, { message: 'Share memory' });
  const banned = await wanted.idsHashed(await store.tombstones.purged());
  const push = async ({ tip }: MemoryTree, label?: string) =>
    tip === theirs.tip || (await round.push([{ name: MEMORY, to: tip, label }])).length > 0;
  const isThere =
    (banned.length > 0 && (await push(await wanted.without(repository, banned), RESTART))) ||
    (await push(await wanted.hiding(repository, banned)));
  if (isThere) for (const id of await wanted.idsChanged(theirs)) tally.itemsPushed.add(id);
}

/** Only operations that were made here: the others came from a remote, and may belong to it alone. */
async function shareable(sides: Sides, logs: readonly ItemLog[], remote: MemoryTree) {
  const { round } = sides;
  const user = authorOf(round.connection.git);
  const isOwn = ownershipTest(round.repository, user);
  const local = new MemoryStore(round.repository, user);
  const mayGo = async (operation: NamedOperation, acceptedAt: string) => {
    if (!round.options.isBackup && !isOwn(operation.by, operation.name)) return false;
    const verdicts = (operation.set.evidence ?? []).map((each) => mayCite(sides, each, acceptedAt));
    return (await Promise.all(verdicts)).every(Boolean);
  };

  const shared: ItemLog[] = [];
  for (const stored of logs) {
    const there = await remote.log(stored.id);
    const removedThere = there.removal?.operations ?? [];
    const isUnsent = (name: string) =>
      !there.files.has(name) &&
      !removedThere.includes(name) &&
      isOwn(stored.removal?.by ?? '', name);
    const log = stored.removal?.operations.some(isUnsent) ? await local.history(stored.id) : stored;
    const isKnown = there.files.size > 0 || there.removal !== undefined;
    const all = operationsOf(log);
    const operations = round.options.isBackup ? all : withoutProposal(all, isKnown);
    const acceptedAt = all.findLast(accepts)?.at ?? '';
    const allowed = await Promise.all(operations.map((each) => mayGo(each, acceptedAt)));
    // The first operation holds the text, and later ones would tell of it.
    if (!isKnown && !allowed[0]) continue;
    const names = new Set(
      operations.filter((_, position) => allowed[position]).map(({ name }) => name),
    );
    const files = [...log.files].filter(([name]) => names.has(name) || removedThere.includes(name));
    shared.push({ ...log, files: new Map(files) });
  }
  return shared;
}

/**
 * What an agent wrote stays here until a person accepts it. The acceptance repeats the item as the
 * person saw or reworded it, so all before that stays too. The first release's acceptances did not.
 */
function withoutProposal(operations: readonly NamedOperation[], isOnRemote: boolean) {
  const accepted = operations.findIndex(accepts);
  if (!operations.some(proposes)) return operations;
  if (accepted < 0) return isOnRemote ? operations.filter((each) => !proposes(each)) : [];
  const isWhole = operations[accepted]?.set.author !== undefined;
  return isWhole ? operations.slice(accepted).filter((each) => !proposes(each)) : operations;
}

/** A learning that was drawn from a session is as private as that, unless accepted after consent. */
async function mayCite(sides: Sides, evidence: Citation, acceptedAt: string): Promise<boolean> {
  const { round, store, held, policy } = sides;
  const { name, consent } = round.connection.remote;
  const slug = sessionSlug({ agent: evidence.agent, id: evidence.session });
  if (!consent || privateSessions(round.connection.git).has(slug)) return false;
  const cleaned = await held.tombstones.of(slug);
  if (cleaned === PURGED) return false;
  // A remote gets a tombstone only for what it had.
  if (await store.tombstones.of(slug)) return true;
  const isThere = round.theirs().sessions.has(slug) || (await store.recordOf(slug)) !== undefined;
  if (isThere && !cleaned) return true;

  const record = await policy.recordOf(slug);
  const reason = record && (await policy.whyWithheld(record, { name, consent }));
  if (reason === 'private' || reason === 'not-yours') return false;
  // Of a session that is gone, nobody can say any more that it was not withheld.
  const isShared = record !== undefined && !cleaned && reason === undefined;
  return isShared || acceptedAt >= consent.since;
}
