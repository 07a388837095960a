import { randomUUID } from 'node:crypto';
import { itemId } from '../analysis/drafts/item-id.js';
import { choice } from '../base/choice.js';
import { UsageError } from '../base/errors.js';
import { distinct } from '../base/groups.js';
import { compareText, oneLine } from '../base/text.js';
import { defaultBranch } from '../config/default-branch.js';
import { readHead } from '../git/history.js';
import type { Hides } from '../store/catalog.js';
import {
  MAX_LABEL_LENGTH,
  WORK_KINDS,
  type Fields,
  type WorkKind,
} from '../store/memory/fields.js';
import { reduce, type Item } from '../store/memory/log.js';
import type { ItemChange } from '../store/memory/store.js';
import {
  childrenOf,
  withDescendants,
  WORK_LETTERS,
  workOf,
  type WorkItem,
} from '../store/memory/work.js';
import { itemNamed, type MemoryContext } from './context.js';
import { withoutHidden } from './hidden.js';
import { checkedText } from './typed-values.js';
import { findClosings } from './work-done.js';

export interface WorkInput {
  text: string;
  /** By default a job, or under a job a task. `fix` and `docs` are standalone jobs. */
  kind?: string;
  parent?: string;
  branch?: string;
}

export interface WorkDetail extends WorkItem {
  children: WorkDetail[];
  /** A sweep has taken it out of the tree. */
  swept: boolean;
}

const STANDALONE_TYPES = ['fix', 'docs'] as const;
const HOLDER: Record<WorkKind, WorkKind | undefined> = {
  feature: undefined,
  job: 'feature',
  task: 'job',
};
const SWEPT_LISTED = 50;
const LINE_LENGTH = 110;

/** The team's work: a feature holds jobs, and a job holds tasks. */
export class Ledger {
  /**
   * Runs once a merged feature has been closed.
   * @deprecated An internal, which gets nothing new.
   */
  onFeatureMerged: (() => Promise<unknown>) | undefined;

  constructor(
    private readonly context: MemoryContext,
    private readonly hides?: Hides,
  ) {}

  async add(input: WorkInput): Promise<WorkItem> {
    const { user, project, agent } = this.context;
    const parent =
      input.parent === undefined
        ? undefined
        : itemNamed(await this.items(), input.parent, 'backstory work list');
    const named = choice('kind', input.kind ?? (parent?.kind === 'job' ? 'task' : 'job'), [
      ...WORK_KINDS,
      ...STANDALONE_TYPES,
    ]);
    const type = STANDALONE_TYPES.find((each) => each === named);
    const kind = WORK_KINDS.find((each) => each === named) ?? 'job';
    checkPlace(kind, parent, type);

    const redact = await this.context.redact();
    const isStandalone = kind === 'job' && !parent;
    const branch = input.branch ?? (isStandalone ? await this.workingBranch() : undefined);
    const text = checkedText(redact(input.text));
    const id = itemId(WORK_LETTERS[kind], randomUUID());
    const set: Fields = {
      kind,
      status: 'open',
      text,
      author: user,
      parent: parent?.id,
      type,
      branch: branch && redact(checkedBranch(branch)),
      ...(agent && { origin: 'agent', evidence: this.context.currentSession }),
    };
    await project.change([{ id, action: 'add', set }]);
    return itemNamed(await this.items(), id, '');
  }

  /** Oldest first. With `all`, also what is closed, and the latest that was swept away. */
  async list({ all = false } = {}): Promise<WorkItem[]> {
    await this.catchUp();
    const items = await this.items();
    if (all) return [...(await this.swept(SWEPT_LISTED)), ...items];
    // A closed job shows how far its feature has come.
    return items.filter((item) => !this.isFinished(item, items));
  }

  async show(name: string): Promise<WorkDetail> {
    await this.catchUp();
    const items = await this.items();
    const { id } = itemNamed(
      [...items, ...(await this.sweptNotes())],
      name,
      'backstory work list --all',
    );
    const swept = items.some((item) => item.id === id) ? [] : await this.swept(SWEPT_LISTED, id);
    const all = [...items, ...swept];
    const detail = (item: WorkItem): WorkDetail => ({
      ...item,
      swept: swept.includes(item),
      children: childrenOf(item, all).map(detail),
    });
    return detail(itemNamed(all, id, 'backstory sync'));
  }

  /** Lets what an agent added be shared and told to teammates' agents, with what holds it. */
  async accept(names: readonly string[]): Promise<WorkItem[]> {
    this.context.requirePerson('accept', 'work');
    const items = await this.items();
    const named = names.map((name) => itemNamed(items, name, 'backstory work list'));
    const holders = named.flatMap((item) => this.ancestorsOf(item, items));
    const all = distinct([...holders.filter(({ accepted }) => !accepted).reverse(), ...named]);
    await this.context.project.change(all.map(acceptanceOf));
    return all.map((item) => ({ ...item, accepted: true }));
  }

  /** It notes the branch, and never makes or switches one. By a person, it also accepts the work. */
  async start(name: string, branch?: string): Promise<WorkDetail> {
    const item = await this.show(name);
    if (item.status === 'closed')
      throw new UsageError(`${item.id} is closed.`, `First: backstory work reopen ${item.id}`);
    const holders = this.ancestorsOf(item, await this.items());
    const ancestors = holders.filter(({ status }) => status === 'open');
    const proposed = this.context.agent ? [] : [item, ...holders].filter((each) => !each.accepted);
    const redact = await this.context.redact();
    const current = await this.workingBranch();
    const changes = [item, ...ancestors].flatMap((each) => {
      const chosen = (each === item ? branch : undefined) ?? each.branch ?? current;
      const named = each.parent === null && chosen ? redact(checkedBranch(chosen)) : undefined;
      return startOf(each, named, this.context.currentSession);
    });
    return this.apply(item.id, [...proposed.map(acceptanceOf), ...changes]);
  }

  /** What it holds is closed with it. */
  async close(name: string): Promise<WorkDetail> {
    const item = await this.show(name);
    return this.apply(item.id, closingsOf(item, await this.items()));
  }

  /** What holds it is reopened with it. */
  async reopen(name: string): Promise<WorkDetail> {
    const item = await this.show(name);
    const all = [
      ...(await this.items()),
      ...(item.swept ? await this.swept(SWEPT_LISTED, item.id) : []),
    ];
    const closed = [item, ...this.ancestorsOf(item, all)].filter(
      ({ status }) => status === 'closed',
    );
    return this.apply(
      item.id,
      closed.map(({ id }) => ({ id, action: 'reopen', set: { status: 'open' } })),
    );
  }

  /** Closes what history shows to be done, and returns that. */
  async closeWhatIsDone(): Promise<WorkItem[]> {
    const all = await this.items();
    const closings = await findClosings(this.context, all);
    const closed = all.filter(({ id }) => closings.has(id));
    const changes = closed.flatMap((item) => closingsOf(item, all, closings));
    await this.context.project.change([
      ...new Map(changes.map((each) => [each.id, each])).values(),
    ]);
    return closed;
  }

  /** Closed, and held by nothing that is still open. */
  async finished(): Promise<WorkItem[]> {
    const items = await this.items();
    return items.filter((item) => this.isFinished(item, items));
  }

  /** For an agent that starts: first what is under way, and on this branch. */
  async openLines(branch: string | undefined, { onlyHere = false } = {}): Promise<string[]> {
    const { items } = await this.context.project.contents();
    const trusted = new Set(
      items.filter((item) => this.context.trust.ofWork(item)).map(({ id }) => id),
    );
    const open = (await this.list()).filter(
      ({ id, status }) => status !== 'closed' && trusted.has(id),
    );
    const isHere = (item: WorkItem) =>
      [item, ...this.ancestorsOf(item, open)].some((each) => each.branch === branch);
    const rank = (item: WorkItem) => 2 * Number(isHere(item)) + Number(item.status === 'started');
    return open
      .filter((item) => !onlyHere || isHere(item))
      .toSorted((a, b) => rank(b) - rank(a))
      .map(({ id, kind, status, text }) =>
        oneLine(`${id} (${kind}, ${status}) ${text}`, LINE_LENGTH),
      );
  }

  private async catchUp(): Promise<void> {
    const closed = await this.closeWhatIsDone();
    if (closed.some(({ kind }) => kind === 'feature')) await this.onFeatureMerged?.();
  }

  private async items(): Promise<WorkItem[]> {
    const items = await this.visible((await this.context.project.contents()).items);
    return items.sort((a, b) => compareText(a.createdAt + a.id, b.createdAt + b.id));
  }

  /** A person's work is never hidden, though the agent that started it may cite a private session. */
  private async visible(items: readonly Item[]): Promise<WorkItem[]> {
    const proposals = items.filter(({ isProposal }) => isProposal);
    const others = items.filter(({ isProposal }) => !isProposal);
    return distinct([...others, ...(await withoutHidden(proposals, this.hides))].map(workOf));
  }

  private async sweptNotes() {
    return (await this.context.project.contents()).removed.filter(({ id }) => !id.startsWith('L'));
  }

  /** From the history. With an id, those that were swept away together with it. */
  private async swept(limit: number, id?: string): Promise<WorkItem[]> {
    const notes = (await this.sweptNotes()).sort((a, b) => compareText(b.at, a.at));
    const own = notes.find((note) => note.id === id);
    const wanted = own
      ? [own, ...notes.filter((note) => note !== own && note.at === own.at)]
      : notes;
    const items: (Item | undefined)[] = [];
    for (const note of wanted.slice(0, limit)) {
      items.push(reduce(await this.context.project.history(note.id)));
    }
    return (await this.visible(distinct(items))).sort((a, b) =>
      compareText(a.createdAt, b.createdAt),
    );
  }

  private ancestorsOf(item: WorkItem, all: readonly WorkItem[]): WorkItem[] {
    const parent = all.find(({ id, kind }) => id === item.parent && kind === HOLDER[item.kind]);
    return parent ? [parent, ...this.ancestorsOf(parent, all)] : [];
  }

  private isFinished(item: WorkItem, all: readonly WorkItem[]): boolean {
    return [item, ...this.ancestorsOf(item, all)].every(({ status }) => status === 'closed');
  }

  /** Undefined on the default branch, which is nobody's own. */
  private async workingBranch(): Promise<string | undefined> {
    const { repository, git } = this.context;
    const { branch } = await readHead(repository.directory);
    return branch === (await defaultBranch(repository, git))?.branch ? undefined : branch;
  }

  private async apply(id: string, changes: readonly ItemChange[]): Promise<WorkDetail> {
    await this.context.project.change(changes);
    return this.show(id);
  }
}

/** It repeats the whole item, since the agent's own operations never leave this clone. */
function acceptanceOf(item: WorkItem): ItemChange {
  const { id, kind, status, text, author, parent, branch, type } = item;
  const set = item.accepted ? {} : { kind, status, text, author, parent, branch, type };
  return { id, action: 'accept', set };
}

/** A branch that an agent names cites its session, and so leaves the clone only if that may. */
function startOf(item: WorkItem, branch: string | undefined, evidence: Fields['evidence']) {
  const start = (set: Fields): ItemChange => ({ id: item.id, action: 'start', set });
  if (!branch || branch === item.branch) return [start({ status: 'started' })];
  if (!evidence || !item.accepted) return [start({ branch, status: 'started' })];
  return [start({ status: 'started' }), start({ branch, evidence })];
}

function closingsOf(
  item: WorkItem,
  all: readonly WorkItem[],
  commits = new Map<string, string>(),
): ItemChange[] {
  return withDescendants(item, all)
    .filter(({ status }) => status !== 'closed')
    .map(({ id }) => ({ id, action: 'close', set: { status: 'closed', commit: commits.get(id) } }));
}

function checkPlace(kind: WorkKind, parent: WorkItem | undefined, type: string | undefined): void {
  if (type && parent) throw new UsageError(`A ${type} job stands alone, and takes no --parent.`);
  if (!parent && kind === 'task')
    throw new UsageError('A task belongs to a job.', 'Name it with --parent.');
  if (parent && parent.kind !== HOLDER[kind]) {
    throw new UsageError(
      `A ${parent.kind} cannot hold a ${kind}.`,
      'A feature holds jobs, and a job holds tasks.',
    );
  }
}

function checkedBranch(name: string): string {
  const branch = name.trim().replace(/^refs\/heads\//, '');
  if (/^[^-\s~^:?*[\\][^\s~^:?*[\\]*$/.test(branch) && branch.length <= MAX_LABEL_LENGTH)
    return branch;
  throw new UsageError(`"${name}" is not the name of a branch.`);
}
