import { text } from 'node:stream/consumers';
import { Option } from 'clipanion';
import { UsageError } from '../../../base/errors.js';
import { counted, oneLine } from '../../../base/text.js';
import type { NamedSession, PurgePlan, PurgeResult, PurgeTarget } from '../../../forget/purge.js';
import { columns, indented } from '../../../render/layout.js';
import { syncLines } from '../../../render/sync.js';
import { localTime } from '../../../render/values.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';
import { confirm } from '../../questions.js';

export class PurgeCommand extends BackstoryCommand {
  static override paths = [['purge']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.forget,
    description: 'Remove a session or learning from all history, in every clone',
    details: `
      This cannot be undone, and the session can never be recorded again.
      A host may still serve the objects, so a secret that was pushed must be rotated.`,
    examples: [
      ['One session', 'backstory purge 3f2a'],
      [
        "Each session that holds a leaked string, kept out of the shell's history",
        'backstory purge --matching - --dry-run < leaked.txt',
      ],
    ],
  });

  id = Option.String({ name: 'id', required: false });
  matching = Option.String('--matching', {
    description: 'Every session that holds this text; - reads it from standard input',
  });
  dryRun = Option.Boolean('--dry-run', false, { description: 'List them, and purge nothing' });
  yes = Option.Boolean('-y,--yes', false, { description: 'Agree without being asked' });

  protected async run(): Promise<number> {
    const target = await this.target();
    const backstory = await this.backstory();
    const plan = await backstory.planPurge(target, { ...this.network, dryRun: this.dryRun });
    this.warn(...plan.problems.map((problem) => `${problem}. Only what is here was looked at.`));
    if (this.dryRun || isEmpty(plan)) {
      this.report({ ...plan, purged: false }, () => planLines(plan));
      return 0;
    }

    this.tell(planLines(plan));
    const question = `Purge ${amountOf(plan)} for good?`;
    if (!this.yes && !(await confirm(question))) return this.declined();
    const result = await backstory.purge(plan, this.network);
    this.report({ ...result, purged: true }, () => resultLines(result));
    return result.ok ? 0 : 1;
  }

  private async target(): Promise<PurgeTarget> {
    const { id, matching } = this;
    if (id !== undefined && matching === undefined) return { session: id };
    if (id === undefined && matching !== undefined) {
      return { matching: matching === '-' ? await text(process.stdin) : matching };
    }
    throw new UsageError('Give either the id of a session or --matching TEXT.');
  }
}

function isEmpty({ sessions, items, files = [] }: PurgePlan): boolean {
  return sessions.length + items.length + files.length === 0;
}

function amountOf({ sessions, items, files = [] }: PurgePlan): string {
  const amounts = [
    counted(sessions.length, 'session'),
    counted(items.length, 'memory item'),
    counted(files.length, 'local file'),
  ];
  return amounts.filter((amount) => !amount.startsWith('0')).join(' and ');
}

function planLines(plan: PurgePlan): string[] {
  const { sessions, items, files = [], derived, forks } = plan;
  if (isEmpty(plan)) return ['No session holds that text, nor does the memory.'];
  const forkLines = [
    'These share turns with it, as a fork or its parent, or carry it on. They become private, and need a purge of their own:',
  ];
  return [
    'To be purged:',
    ...rows(sessions),
    ...indented(items.map(({ id, scope }) => `${id}  in the ${scope} memory`)),
    ...indented(files.map((path) => oneLine(path))),
    ...(derived.length > 0
      ? [
          `These learnings were drawn from it, and stay unless you purge them too: ${derived.join(' ')}`,
        ]
      : []),
    ...(forks.length > 0 ? [...forkLines, ...rows(forks)] : []),
  ];
}

function rows(sessions: readonly NamedSession[]): string[] {
  const cells = sessions.map(({ id, agent, date, author }) => [
    oneLine(id),
    agent,
    date ? localTime(date) : '',
    oneLine(author ?? '(cleaned, or not stored yet)'),
  ]);
  return indented(columns(cells));
}

function resultLines(result: PurgeResult): string[] {
  const unfinished = result.ok
    ? []
    : ['The remote may still have it. Run again later: backstory sync'];
  return [
    '',
    `Purged ${amountOf(result)} here. Other clones follow when they sync.`,
    ...syncLines(result),
    ...unfinished,
    ...result.outOfReach.map(
      (remote) =>
        `${remote} still has it, since this clone does not push there. Run: backstory share ${remote} && backstory sync`,
    ),
    ...(result.items.some(({ scope }) => scope === 'global')
      ? ['For your backup too: backstory backup push']
      : []),
    '',
    'To remove the objects from this disk: git gc --prune=now',
    "The agent's own transcript is untouched.",
    'A host may still serve the objects, and others may have copies: rotate any secret in them.',
  ];
}
