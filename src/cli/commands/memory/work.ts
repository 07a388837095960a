import { Option } from 'clipanion';
import { oneLine } from '../../../base/text.js';
import type { WorkDetail } from '../../../memory/ledger.js';
import { columns } from '../../../render/layout.js';
import { localTime } from '../../../render/values.js';
import { ledgerLines, workLines } from '../../../render/work.js';
import type { WorkItem } from '../../../store/memory/work.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';
import { MemoryCommand } from './base.js';

const KIND_WORD = /^(feature|job|task|fix|docs)$/;

function flattened(item: WorkDetail): WorkItem[] {
  return [item, ...item.children.flatMap(flattened)];
}

function howToClose({ id, kind, branch }: WorkItem): string[] {
  if (kind === 'job') return [`A commit whose subject starts with "${id}:" closes it.`];
  if (kind === 'task') return [];
  return [
    branch
      ? `It closes when ${oneLine(branch)} is merged.`
      : `On its own branch, run: backstory work start ${id}`,
  ];
}

function howToAccept({ id, accepted }: WorkItem): string[] {
  return accepted
    ? []
    : [`It stays in this clone until a person runs: backstory work accept ${id}`];
}

export class WorkAddCommand extends MemoryCommand {
  static override paths = [['work', 'add']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.work,
    description: 'Add a feature, a job or a task',
    details: `
      A feature has its own branch and pull request, and holds jobs. A job is one commit, and holds tasks.
      Fixes and docs are standalone jobs, grouped by the branch that they were added on.`,
    examples: [
      ['A feature', 'backstory work add "Coupons" --kind feature --branch coupons'],
      ['A job in it', 'backstory work add "Add the table" --parent F81d0'],
      ['A standalone job', 'backstory work add "Round the total" --kind fix'],
    ],
  });

  words = Option.Rest({ name: 'title', required: 1 });
  kind = Option.String('--kind,--type', { description: 'feature, job, task, fix or docs' });
  parent = Option.String('--parent', { description: 'The feature or job that holds it' });
  branch = Option.String('--branch', { description: 'Where it is done' });

  protected async run(): Promise<void> {
    // `work add feature "Coupons"` says the same as the flag.
    const [first = '', ...rest] = this.words;
    const namesKind = this.kind === undefined && rest.length === 1 && KIND_WORD.test(first);
    const input = namesKind
      ? { kind: first, text: rest.join(' ') }
      : { kind: this.kind, text: this.words.join(' ') };
    const item = await (
      await this.memory()
    ).ledger.add({ ...input, parent: this.parent, branch: this.branch });
    this.report(item, () => [
      `Added ${item.id}: ${oneLine(item.text, 80)}`,
      ...howToClose(item),
      ...howToAccept(item),
    ]);
  }
}

export class WorkListCommand extends MemoryCommand {
  static override paths = [['work', 'list']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.work,
    description: 'List open work',
    details: "It first closes what git's history shows to be done.",
    examples: [['Closed work too', 'backstory work list --all']],
  });

  all = Option.Boolean('--all', false, { description: 'Also what is closed' });

  protected async run(): Promise<void> {
    const items = await (await this.memory()).ledger.list({ all: this.all });
    this.report(items, () =>
      items.length > 0
        ? ledgerLines(items, this.out.colours)
        : ['No work is open.', 'Add some with: backstory work add "…"'],
    );
  }
}

export class WorkShowCommand extends MemoryCommand {
  static override paths = [['work', 'show']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.work,
    description: 'Show a piece of work and what it holds',
    examples: [['By any unique start of its id', 'backstory work show F81d0']],
  });

  id = Option.String({ name: 'id' });

  protected async run(): Promise<void> {
    const item = await (await this.memory()).ledger.show(this.id);
    const facts = [
      ['Status', `${item.status}${item.swept ? ', and swept away' : ''}`],
      ['Added', `${localTime(item.createdAt)} by ${item.author}`],
      ['Part of', item.parent],
      ['Branch', item.branch],
    ].flatMap(([name, value]) => (name && value ? [[name, oneLine(value)]] : []));
    this.report(item, () => [
      ...workLines(item, flattened(item), this.out.colours),
      '',
      ...columns(facts),
    ]);
  }
}

export class WorkAcceptCommand extends MemoryCommand {
  static override paths = [['work', 'accept']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.work,
    description: 'Let work that an agent added be shared with the team',
    details: `
      What holds it is accepted with it. "work start" by a person does the same.
      With memory.trust set to mine, this is also how you vouch for a teammate's work.`,
    examples: [['A feature and one of its jobs', 'backstory work accept F81d0 J3f9a']],
  });

  ids = Option.Rest({ name: 'id', required: 1 });

  protected async run(): Promise<void> {
    const items = await (await this.memory()).ledger.accept(this.ids);
    this.report(items, () => items.map(({ id, text }) => `Accepted ${id}: ${oneLine(text, 200)}`));
  }
}

export class WorkStartCommand extends MemoryCommand {
  static override paths = [['work', 'start']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.work,
    description: 'Mark work as under way',
    details:
      'It notes the current branch, unless that is the default one. It never makes or switches a branch.',
    examples: [["On the feature's branch", 'backstory work start F81d0']],
  });

  id = Option.String({ name: 'id' });
  branch = Option.String('--branch', { description: 'Where it is done' });

  protected async run(): Promise<void> {
    const item = await (await this.memory()).ledger.start(this.id, this.branch);
    this.report(item, () => [`Started ${item.id}: ${oneLine(item.text, 80)}`, ...howToClose(item)]);
  }
}

export class WorkCloseCommand extends MemoryCommand {
  static override paths = [['work', 'close']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.work,
    description: 'Close work, with all that it holds',
    examples: [['A task, which no commit closes', 'backstory work close T5c2e']],
  });

  id = Option.String({ name: 'id' });

  protected async run(): Promise<void> {
    const item = await (await this.memory()).ledger.close(this.id);
    this.report(item, () => [`Closed ${item.id}: ${oneLine(item.text, 80)}`]);
  }
}

export class WorkReopenCommand extends MemoryCommand {
  static override paths = [['work', 'reopen']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.work,
    description: 'Open closed work again, with what holds it',
    examples: [['When its commit was not the end of it', 'backstory work reopen J81d0']],
  });

  id = Option.String({ name: 'id' });

  protected async run(): Promise<void> {
    const item = await (await this.memory()).ledger.reopen(this.id);
    this.report(item, () => [`${item.id} is ${item.status}: ${oneLine(item.text, 80)}`]);
  }
}
