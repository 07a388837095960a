import { Option } from 'clipanion';
import { text } from 'node:stream/consumers';
import { counted, oneLine } from '../../../base/text.js';
import { trialLines } from '../../../render/guard-trial.js';
import { indented } from '../../../render/layout.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';
import { MemoryCommand, TieredCommand } from './base.js';

export class LearnPromoteCommand extends MemoryCommand {
  static override paths = [['learn', 'promote']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.remember,
    description: 'Copy a learning to your global tier, for every repository',
    examples: [['One that holds everywhere', 'backstory learn promote L3f9a']],
  });

  id = Option.String({ name: 'id' });

  protected async run(): Promise<void> {
    const view = await (await this.memory()).promote(this.id);
    this.report(view, () => [`Copied ${view.id} to your global tier.`]);
  }
}

export class LearnSyncCommand extends MemoryCommand {
  static override paths = [['learn', 'sync']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.remember,
    description: 'Copy global learnings into this project, by tag',
    details:
      "Without --tags it takes the tags that the project's learnings have. Teammates then get them too.",
    examples: [['Start a new project off', 'backstory learn sync --tags typescript,postgres']],
  });

  tags = Option.Array('--tags,--tag', { description: 'Tags, with commas between them' });
  dryRun = Option.Boolean('--dry-run', false, { description: 'List them, and copy nothing' });

  protected async run(): Promise<void> {
    const result = await (await this.memory()).bringIn({ tags: this.tags, dryRun: this.dryRun });
    const { tags, added } = result;
    this.report(result, () => {
      if (tags.length === 0) return ['This project has no tags yet. Name some with --tags.'];
      const total = `${this.dryRun ? 'Would copy' : 'Copied'} ${counted(added.length, 'global learning')}, by the tags ${tags.join(', ')}.`;
      return [total, ...indented(added.map(({ id, text }) => `${id}  ${oneLine(text, 80)}`))];
    });
  }
}

export class LearnImportCommand extends TieredCommand {
  static override paths = [['learn', 'import']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.remember,
    description: 'Read learnings from Markdown with YAML front matter',
    details:
      'It takes files, folders, or - for standard input. If any has a mistake, nothing is imported.',
    examples: [
      ['A folder of them', 'backstory learn import docs/learnings'],
      ['Each rule of an instruction file', 'backstory learn import --split CLAUDE.md'],
    ],
  });

  sources = Option.Rest({ name: 'path', required: 1 });
  split = Option.Boolean('--split', false, {
    description: 'Make one learning of each rule in a file',
  });
  dryRun = Option.Boolean('--dry-run', false, { description: 'Count, and store nothing' });

  protected async run(): Promise<void> {
    const files = this.sources
      .filter((source) => source !== '-')
      .map((source) => this.pathOf(source));
    const markdown = this.sources.includes('-') ? await text(process.stdin) : undefined;
    const result = await (
      await this.memory()
    ).import({ files, markdown, split: this.split, scope: this.scope, dryRun: this.dryRun });
    const { added, updated, unchanged } = result;
    this.warn(...result.warnings);
    this.report(result, () => [
      `${this.dryRun ? 'Would add' : 'Added'} ${counted(added.length, 'learning')}; ${updated.length} changed, ${unchanged.length} as before.`,
      ...Object.entries(result.wouldHaveStopped ?? {}).flatMap(([id, trial]) =>
        trialLines(trial, `The guard of ${id}`),
      ),
    ]);
  }
}

export class LearnExportCommand extends TieredCommand {
  static override paths = [['learn', 'export']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.remember,
    description: 'Write learnings as Markdown with YAML front matter',
    details:
      'A path that ends in .md gets them all, and a folder a file for each. With none, they are printed.',
    examples: [['To edit them, and import them again', 'backstory learn export learnings.md']],
  });

  target = Option.String({ name: 'path', required: false });
  output = Option.String('-o,--output', { description: 'The path, as a flag' });
  status = Option.String('--status', 'active', {
    description: 'Of these statuses, or all; active by default',
  });

  protected async run(): Promise<void> {
    const target = this.output ?? this.target;
    const path = target === undefined || target === '-' ? undefined : this.pathOf(target);
    const result = await (
      await this.memory()
    ).export({ path, status: this.status, scope: this.scope });
    this.report(result, () =>
      path
        ? [`Wrote ${counted(result.ids.length, 'learning')} to ${path}`]
        : [result.markdown.trimEnd()],
    );
  }
}
