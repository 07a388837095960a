/**
 * Moving hosts. What the old one is known to have held is added to our copies of the new one, so
 * that a sync restores it there. Nothing else of this clone's can travel that way.
 */
import { distinct, mapInGroups } from '../base/groups.js';
import { privateSessions } from '../config/remotes.js';
import { sessionSlug } from '../events/session-key.js';
import { updateRefs } from '../git/refs.js';
import type { GitConfig, Repository } from '../git/repository.js';
import { Archive, openArchives, type ArchiveEntries } from '../store/archive.js';
import { slugOfHashed, slugsChanged } from '../store/id-tree.js';
import { reconcile, type Reconciled } from '../store/index/reconcile.js';
import { IndexTree } from '../store/index/tree.js';
import { archiveName, MEMORY, sessionName, TOMBSTONES } from '../store/layout.js';
import { operationsOf } from '../store/memory/log.js';
import { mergeMemory, withoutPurged } from '../store/memory/merge.js';
import { MemoryTree } from '../store/memory/tree.js';
import { mergeSession, survivorsOf } from '../store/merge-session.js';
import { copyNamespace, refSetIn, type RefSet } from '../store/ref-set.js';
import { readableTips } from '../store/shadow-branch.js';
import { unlessUnreadable } from '../store/stored-json.js';
import { PURGED, Tombstones } from '../store/tombstones.js';
import { SharingPolicy } from './sharing-policy.js';

export interface Carried {
  sessions: number;
  /** Those that were marked private after they had been pushed. */
  private: number;
  /** The old host's index lists these, but they were never fetched. */
  notHeld: number;
}

const AT_ONCE = 32;

/** Throws `RefRace`. */
export async function carryCopies(
  repository: Repository,
  git: GitConfig,
  namespaces: readonly string[],
  remote: string,
): Promise<Carried> {
  const store = await reconcile(repository);
  const { all, copies } = store.held.refs;
  const carrier = new Carrier(repository, git, store, refSetIn(all, copyNamespace(remote)));
  const sources = copies.filter(({ namespace }) => namespaces.includes(namespace));
  for (const source of sources) await carrier.add(source);
  await updateRefs(
    repository,
    [...carrier.tips].map(([name, to]) => {
      const ref = `${copyNamespace(remote)}/${name}`;
      return { ref, from: all.get(ref), to };
    }),
  );
  return carrier.count();
}

class Carrier {
  /** What our copies of the new host are to be, by name within their namespace. */
  readonly tips = new Map<string, string | undefined>();
  private readonly policy: SharingPolicy;
  private readonly listed = new Set<string>();
  private readonly carried = new Set<string>();
  private readonly withheld = new Set<string>();

  constructor(
    private readonly repository: Repository,
    private readonly git: GitConfig,
    private readonly store: Reconciled,
    private readonly target: RefSet,
  ) {
    this.policy = new SharingPolicy(repository, git, store);
  }

  async add(source: RefSet): Promise<void> {
    const { objects } = this.repository;
    const index =
      (await unlessUnreadable(IndexTree.open(objects, source.index))) ?? IndexTree.empty(objects);
    for (const slug of await slugsChanged(index.tree)) this.listed.add(slug);
    const deleted = await this.addTombstones(source, index);
    await this.addSessions(source, deleted);
    await this.addArchives(source, index, deleted);
    await this.addMemory(source, deleted);
  }

  async count(): Promise<Carried> {
    const { held } = this.store;
    const left = [...this.listed].filter(
      (slug) => !this.carried.has(slug) && !this.withheld.has(slug),
    );
    const isLacking = await mapInGroups(AT_ONCE, left, async (slug) => {
      const target = this.target.sessions.get(slug);
      return !target && !(await held.tombstones.of(slug));
    });
    return {
      sessions: this.carried.size,
      private: this.withheld.size,
      notHeld: isLacking.filter(Boolean).length,
    };
  }

  /**
   * The old host's own, and ours that it was still to be given. A purged learning leaves no trace
   * of where it was, so every purge goes: it tells nothing but the hash of an id.
   */
  private async addTombstones(source: RefSet, index: IndexTree): Promise<Tombstones> {
    const { objects } = this.repository;
    const theirs = await Tombstones.open(objects, source.tombstones, source.namespace);
    const applied = await index.appliedTombstones();
    const target = await Tombstones.open(objects, this.tipOf(TOMBSTONES));
    const additions = [...(await theirs.beyond(target))];
    for (const entry of await this.store.held.tombstones.beyond(target)) {
      const [hashed, through] = entry;
      const trace = (await applied.ofHashed(hashed)) ?? (await theirs.ofHashed(hashed));
      const wasThere = trace ?? (await slugOfHashed(index.tree, hashed));
      if (through === PURGED || wasThere) additions.push(entry);
    }
    const merged = await target.with(this.repository, additions);
    this.tips.set(TOMBSTONES, merged.tip);
    return merged;
  }

  private async addSessions({ sessions }: RefSet, deleted: Tombstones): Promise<void> {
    const { repository } = this;
    await mapInGroups(AT_ONCE, sessions, async ([slug, tip]) => {
      const name = sessionName(slug);
      if (await this.isWithheld(slug)) return;
      const tips = await readableTips(repository.objects, slug, [this.tipOf(name), tip]);
      const merged = await mergeSession(repository, slug, tips, await deleted.of(slug));
      if (!merged) return;
      this.tips.set(name, merged);
      this.carried.add(slug);
    });
  }

  private async addArchives(source: RefSet, index: IndexTree, deleted: Tombstones): Promise<void> {
    const { repository } = this;
    const { objects } = repository;
    const months: [string, ArchiveEntries][] = [];
    for (const archive of await openArchives(objects, source))
      months.push([archive.month, await archive.entries()]);
    // A clone keeps no copy of a folded session that it has itself.
    for (const listed of await index.listedArchives()) {
      const own = await mapInGroups(AT_ONCE, await listed.entries(), async ([slug, tips]) => {
        const ownTips = await this.store.held.ownTips(slug);
        return [slug, tips.filter((tip) => ownTips.includes(tip))] as [string, string[]];
      });
      months.push([listed.month, new Map(own)]);
    }

    for (const [month, all] of months) {
      const alive = new Map([...all, ...(await survivorsOf(repository, all, deleted))]);
      const entries: ArchiveEntries = new Map();
      for (const [slug, tips] of alive) {
        if (tips.length > 0 && !(await this.isWithheld(slug))) entries.set(slug, tips);
      }
      const tip = this.tipOf(archiveName(month));
      const target = tip
        ? await Archive.open(objects, '', month, tip)
        : Archive.empty(objects, month);
      this.tips.set(archiveName(month), (await target.with(repository, entries)).tip);
      for (const slug of entries.keys()) this.carried.add(slug);
    }
  }

  /** With its history, which holds what was swept away, unless the new host has one already. */
  private async addMemory(source: RefSet, deleted: Tombstones): Promise<void> {
    const { repository } = this;
    const whole = await MemoryTree.open(repository.objects, source.memory, source.namespace);
    const secret = new Set([...privateSessions(this.git), ...this.withheld]);
    const citing = (await whole.logs(await whole.idsChanged())).filter((log) =>
      operationsOf(log)
        .flatMap(({ set }) => set.evidence ?? [])
        .some(({ agent, session }) => secret.has(sessionSlug({ agent, id: session }))),
    );
    const theirs = await whole.without(repository, distinct(citing.map(({ id }) => id)));
    const target = await MemoryTree.open(repository.objects, this.tipOf(MEMORY));
    const merged = target.tip
      ? await mergeMemory(repository, target, theirs, deleted)
      : await withoutPurged(repository, theirs, deleted);
    this.tips.set(MEMORY, merged.tip);
  }

  private async isWithheld(slug: string): Promise<boolean> {
    const record = await this.policy.recordOf(slug);
    const isPrivate = record
      ? await this.policy.isPrivate(record)
      : privateSessions(this.git).has(slug);
    if (isPrivate) this.withheld.add(slug);
    return isPrivate;
  }

  private tipOf(name: string): string | undefined {
    return this.tips.get(name) ?? this.store.held.refs.all.get(`${this.target.namespace}/${name}`);
  }
}
