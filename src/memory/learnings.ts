import { comparableText, itemSlug, learningId } from '../analysis/drafts/item-id.js';
import { BackstoryError, UsageError } from '../base/errors.js';
import { distinct } from '../base/groups.js';
import type { Hides } from '../store/catalog.js';
import type { SessionDraftItem } from '../store/memory/drafts.js';
import { type Citation, type Fields, MAX_LIST_LENGTH } from '../store/memory/fields.js';
import { contentOf, type Learning, learningOf, type Scope } from '../store/memory/learning.js';
import { type Operation, operationsOf, reduce, type Removal } from '../store/memory/log.js';
import type { ItemChange } from '../store/memory/store.js';
import type { Tombstones } from '../store/tombstones.js';
import { itemNamed, type MemoryContext } from './context.js';
import { type DraftGroup, groupDrafts, waitingAmong } from './draft-queue.js';
import { withoutHidden } from './hidden.js';
import { fieldsFrom } from './input.js';
import { nearDuplicate } from './lessons/near-duplicate.js';
import { type LearningInput } from './typed-values.js';

export interface AddOptions {
  global?: boolean;
  /** For what an agent saves: where it came from. With `quoted`, that event is a typed prompt. */
  evidence?: Citation[];
  quoted?: boolean;
  /** @internal */
  inferred?: Fields['inferred'];
  /** @internal */
  onTrial?: boolean;
  /** @internal It is meant to replace others, so being like one of them makes it no duplicate. */
  isRewording?: boolean;
}

export interface AddResult {
  learning: Learning;
  /** False when these words were there already, or an agent's were near to some that were. */
  isNew: boolean;
}

export interface LearningHistory {
  id: string;
  /** Oldest first, with edits that a concurrent one overrode. */
  operations: Operation[];
  removed: Omit<Removal, 'operations'> | null;
}

export interface LearningSources {
  sessionDrafts: () => Promise<SessionDraftItem[]>;
  tombstones: Tombstones;
  hides?: Hides;
}

const LIST = 'backstory learn list';

/** The learnings of a project and of its user. Where both tiers have an id, the project's is meant. */
export class Learnings {
  constructor(
    /** @deprecated An internal, which gets nothing new. */
    readonly context: MemoryContext,
    private readonly sources: LearningSources,
  ) {}

  /** Those in the memory of both tiers, without the drafts that lie on sessions' branches. */
  async stored(): Promise<Learning[]> {
    return [...(await this.inTier('project')), ...(await this.inTier('global'))];
  }

  async all(): Promise<(Learning & { authors?: string[] })[]> {
    return withoutHidden(await this.withHidden(), this.sources.hides);
  }

  private async withHidden(): Promise<(Learning & { authors?: string[] })[]> {
    const { items, removed } = await this.context.project.contents();
    const drafts = new Map((await this.sources.sessionDrafts()).map((draft) => [draft.id, draft]));
    // A verdict on a draft is stored without its words, which stay with the session.
    const judged = items.map((item) => {
      const draft = drafts.get(item.id);
      return { ...draft, ...item, isRaw: draft?.isRaw && item.text === undefined };
    });
    for (const { id } of [...items, ...removed]) drafts.delete(id);
    const project = [...judged, ...drafts.values()].flatMap((item) => {
      const learning = learningOf(item, 'project');
      return learning?.text ? { ...learning, authors: item.authors } : [];
    });
    return [...project, ...(await this.inTier('global'))];
  }

  async find(name: string, scope?: Scope): Promise<Learning> {
    const all = (await this.all()).filter(
      (learning) => learning.scope === (scope ?? learning.scope),
    );
    const removed = await this.removed(scope);
    const found = itemNamed([...all, ...removed], name, LIST);
    if ('status' in found) return found;
    throw new BackstoryError(
      `${found.id} was swept away: ${found.reason}.`,
      `Bring it back with: backstory learn restore ${found.id}`,
    );
  }

  /** The drafts that wait for a person, grouped and in order. */
  async queue(): Promise<DraftGroup[]> {
    return groupDrafts(waitingAmong(await this.all()));
  }

  /** Active at once when a person writes it. From an agent it is a draft. */
  async add(input: LearningInput & { text: string }, options: AddOptions = {}): Promise<AddResult> {
    const { agent, user } = this.context;
    const scope = options.global ? 'global' : 'project';
    const fields = await fieldsFrom(this.context, input);
    const known = (await this.withHidden()).filter((each) => each.scope === scope);
    const { id, existing } = await (await this.placer(scope, known))(fields.text ?? '');
    const evidence = options.evidence ?? this.context.currentSession;
    if (agent) {
      // A draft that waits must not keep a person from having their own lesson at once.
      const candidates = (await withoutHidden(known, this.sources.hides)).filter(
        ({ status, onTrial }) => !options.onTrial || status !== 'draft' || onTrial,
      );
      const awaitsTrial = options.onTrial && existing && isPlainDraft(existing);
      const isUnworded = existing?.isRaw && existing.status === 'draft';
      const same =
        (isUnworded || awaitsTrial ? undefined : existing) ??
        nearDuplicate(fields.text ?? '', options.isRewording ? [] : candidates);
      // An agent must not be able to change, or revive, what a person has judged.
      if (same) return { learning: await this.cited(same, evidence), isNew: false };
    }

    const source: Fields = agent
      ? {
          status: 'draft',
          origin: options.quoted ? 'correction' : 'agent',
          evidence,
          inferred: options.inferred,
          onTrial: options.onTrial,
        }
      : { status: 'active', origin: 'person' };
    const isStanding = existing?.status === 'active';
    const set = isStanding
      ? { ...fields, status: source.status }
      : { kind: 'memory' as const, author: user, ...fields, ...source };
    const learning = await this.apply(scope, [
      { id, action: 'add', set: scope === 'global' ? unanchored(set) : set },
    ]);
    return { learning, isNew: !isStanding };
  }

  async edit(name: string, input: LearningInput, scope?: Scope): Promise<Learning> {
    this.context.requirePerson('edit');
    const current = await this.find(name, scope);
    const fields = await fieldsFrom(this.context, input, { current });
    if (Object.keys(fields).length === 0)
      throw new UsageError('Nothing to change was given.', 'See: backstory help learn edit');
    const set = { ...(await this.carried(current)), ...fields };
    return this.apply(current.scope, [{ id: current.id, action: 'edit', set }]);
  }

  /** Also how to vouch for a teammate's. `similar` drafts give it their evidence, and leave the queue. */
  async accept(
    name: string,
    input: LearningInput = {},
    options: { scope?: Scope; similar?: readonly Learning[]; withoutEvidence?: boolean } = {},
  ) {
    this.context.requirePerson('accept');
    const { similar = [] } = options;
    const current = await this.find(name, options.scope);
    const { id } = current;
    const whole: Fields = {
      ...(await this.carried(current, { isAccepted: true })),
      ...(await fieldsFrom(this.context, input, { current, activates: true })),
      status: 'active',
    };
    if (current.supersededBy) whole.supersededBy = null;
    // A person who keeps their own lesson shares it, even if its session is withheld.
    const goesAlone = options.withoutEvidence ?? current.onTrial;
    const { evidence: cited, inferred, ...alone } = whole;
    const changes: ItemChange[] = [{ id, action: 'accept', set: goesAlone ? alone : whole }];
    if (similar.length > 0 || (goesAlone && cited)) {
      // An operation of its own, which stays here if one of those sessions is private.
      const evidence = withEvidence(
        current.evidence,
        similar.flatMap((each) => each.evidence),
      );
      changes.push({ id, action: 'cite', set: { evidence, inferred } });
    }
    for (const other of similar)
      changes.push({
        id: other.id,
        action: 'supersede',
        set: { status: 'superseded', supersededBy: id },
      });
    return this.apply(current.scope, changes);
  }

  async reject(names: readonly string[], scope?: Scope): Promise<Learning[]> {
    this.context.requirePerson('reject');
    const inScope = (await this.all()).filter((each) => each.scope === (scope ?? each.scope));
    const byId = new Map(inScope.toReversed().map((each) => [each.id, each]));
    const found: Learning[] = [];
    for (const name of names) found.push(byId.get(name) ?? (await this.find(name, scope)));
    for (const tier of distinct(found.map((each) => each.scope))) {
      const inTier = found.filter((each) => each.scope === tier);
      await (
        await this.context.store(tier)
      ).change(inTier.map(({ id }) => ({ id, action: 'reject', set: { status: 'rejected' } })));
    }
    return found.map((learning) => ({ ...learning, status: 'rejected' }));
  }

  /** With `replacedBy` it is superseded. */
  async retire(
    name: string,
    options: { scope?: Scope; replacedBy?: string } = {},
  ): Promise<Learning> {
    this.context.requirePerson('retire');
    const { id, scope } = await this.find(name, options.scope);
    const successor =
      options.replacedBy === undefined ? undefined : await this.find(options.replacedBy);
    if (successor?.id === id) throw new UsageError('A learning cannot replace itself.');
    const set: Fields = successor
      ? { status: 'superseded', supersededBy: successor.id }
      : { status: 'retired' };
    return this.apply(scope, [{ id, action: successor ? 'supersede' : 'retire', set }]);
  }

  /** Brings back what a sweep removed, or a person retired. It takes work items too. */
  async restore(
    name: string,
    scope?: Scope,
  ): Promise<{ id: string; text: string; status: string }> {
    this.context.requirePerson('restore');
    const found = itemNamed(
      [...(await this.removed(scope)), ...(await this.stored())],
      name,
      `${LIST} --status swept`,
    );
    const store = await this.context.store(found.scope);
    const item = reduce(await store.history(found.id));
    if (!item?.text)
      throw new BackstoryError(
        `The text of ${found.id} is in no history here.`,
        'Run "backstory sync" first. A purge starts the history anew.',
      );

    // Whatever had it swept away must not do so again at once.
    const set: Fields = {};
    if (item.status === 'closed') set.status = 'open';
    else if (item.acceptedAt) Object.assign(set, { status: 'active', supersededBy: null });
    if (item.expires && item.expires <= new Date().toISOString()) set.expires = null;
    await store.change([{ id: found.id, action: 'restore', set }]);
    return { id: found.id, text: item.text, status: set.status ?? item.status ?? 'draft' };
  }

  async history(name: string, scope?: Scope): Promise<LearningHistory> {
    const known = (await this.all()).filter((each) => each.scope === (scope ?? each.scope));
    const found = itemNamed([...known, ...(await this.removed(scope))], name, LIST);
    const log = await (await this.context.store(found.scope)).history(found.id);
    const operations = operationsOf(log).map(({ name, ...operation }) => operation);
    return {
      id: found.id,
      operations,
      removed: 'reason' in found ? { reason: found.reason, at: found.at, by: found.by } : null,
    };
  }

  /** What sweeps have taken out of the tree. */
  async removed(scope?: Scope) {
    const tiers = (scope ? [scope] : (['project', 'global'] as const)).map(async (tier) => {
      const contents = await (await this.context.storeIfAny(tier))?.contents();
      return (contents?.removed ?? []).map((note) => ({ ...note, scope: tier }));
    });
    return (await Promise.all(tiers)).flat();
  }

  async inTier(scope: Scope): Promise<Learning[]> {
    const contents = await (await this.context.storeIfAny(scope))?.contents();
    return distinct((contents?.items ?? []).map((item) => learningOf(item, scope))).filter(
      ({ text }) => text !== '',
    );
  }

  /**
   * Gives the id for some words: theirs, unless that was purged or has been edited into other words.
   * @deprecated An internal, which gets nothing new.
   */
  async placer(scope: Scope, known?: readonly Learning[]) {
    const learnings = known ?? (await this.withHidden()).filter((each) => each.scope === scope);
    const byWords = new Map(
      learnings.toReversed().map((each) => [comparableText(each.text), each]),
    );
    const taken = new Set([...learnings, ...(await this.removed(scope))].map(({ id }) => id));
    return async (text: string) => {
      const existing = byWords.get(comparableText(text));
      if (existing) return { id: existing.id, existing };
      for (let attempt = 0; ; attempt++) {
        const id = learningId(text, attempt);
        if (!taken.has(id) && !(await this.sources.tombstones.of(itemSlug(id)))) return { id };
      }
    };
  }

  /**
   * A draft on a session's branch brings its content along when it first enters the memory. So does
   * an agent's when it is accepted, since the operations before that never leave this clone.
   */
  private async carried(learning: Learning & { authors?: string[] }, { isAccepted = false } = {}) {
    const { items } = await (await this.context.store(learning.scope)).contents();
    const stored = items.find(({ id }) => id === learning.id);
    const isThere = stored?.text && !(isAccepted && stored.isProposal);
    const { authors, ...content } = learning;
    return isThere ? {} : { ...contentOf(content), status: learning.status };
  }

  /** Adds to the evidence of a lesson that stands or waits, and changes nothing else. */
  private async cited(learning: Learning, more: readonly Citation[] = []): Promise<Learning> {
    const { id, scope, status } = learning;
    const evidence = withEvidence(learning.evidence, more);
    const isStored = (await this.inTier('project')).some((each) => each.id === id);
    const isOpen = status === 'active' || status === 'draft';
    if (scope === 'global' || !isStored || !isOpen || evidence.length === learning.evidence.length)
      return learning;
    return this.apply(scope, [{ id, action: 'cite', set: { evidence } }]);
  }

  private async apply(scope: Scope, changes: readonly ItemChange[]): Promise<Learning> {
    await (await this.context.store(scope)).change(changes);
    return this.find(changes[0]?.id ?? '', scope);
  }
}

/** It holds nothing but its text that an agent would be given, or stopped by. */
function isPlainDraft({ status, onTrial, guard, hold, when }: Learning): boolean {
  return status === 'draft' && !onTrial && !guard && !hold && !when;
}

function withEvidence(known: readonly Citation[], more: readonly Citation[]): Citation[] {
  const byPlace = new Map(
    [...known, ...more].map((each) => [`${each.session} ${each.event ?? ''}`, each]),
  );
  return [...byPlace.values()].slice(0, MAX_LIST_LENGTH);
}

/** Sessions and the state of files belong to one project. */
export function unanchored({ evidence, basis, inferred, repeats, ...fields }: Fields): Fields {
  return fields;
}
