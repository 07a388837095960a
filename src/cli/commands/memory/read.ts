import { Option } from 'clipanion';
import { counted, oneLine } from '../../../base/text.js';
import { reviewCommand } from '../../../memory/draft-queue.js';
import { ignoredGuardWarnings } from '../../../memory/guards/breadth.js';
import type { Memory } from '../../../memory/memory.js';
import { columns, indented } from '../../../render/layout.js';
import { historyLines, learningLines, learningTable } from '../../../render/learnings.js';
import { localTime } from '../../../render/values.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';
import { MemoryCommand, TieredCommand } from './base.js';

export class LearnListCommand extends TieredCommand {
  static override paths = [['learn', 'list']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.remember,
    description: 'List learnings and drafts',
    details: 'It shows both tiers, and leaves out what was rejected or retired.',
    examples: [
      ['What waits for a decision', 'backstory learn list --status draft'],
      ['What an agent is told about a file', 'backstory learn list --file src/billing/tax.ts'],
    ],
  });

  status = Option.String('--status', {
    description: 'draft, active, rejected, superseded, retired, all or swept',
  });
  kind = Option.String('--kind', { description: 'memory, rule or issue' });
  tags = Option.String('--tags,--tag', { description: 'With one of these tags' });
  category = Option.String('--category', { description: 'Of this category' });
  severity = Option.String('--severity', { description: 'low, medium or high' });
  author = Option.String('--author', { description: 'By an author whose name or email has this' });
  file = Option.String('--file', { description: 'Whose paths cover this file' });
  stale = Option.Boolean('--stale', false, { description: 'Whose files are gone or rewritten' });
  all = Option.Boolean('--all', false, { description: 'Of every status' });

  protected async run(): Promise<void> {
    const memory = await this.memory();
    if (this.status?.toLowerCase() === 'swept') return this.listSwept(memory);
    const { kind, tags, category, severity, author, file, stale, scope } = this;
    const filter = {
      status: this.all ? 'all' : this.status,
      kind,
      tags,
      category,
      severity,
      author,
      file,
      stale,
      scope,
    };
    const views = await memory.list(filter, { quotes: this.json });
    this.report(views, () => {
      if (views.length === 0)
        return ['No learning matches.', 'Write one with: backstory learn add "…"'];
      const drafts = views.filter(({ group }) => group !== undefined);
      const hint = `${counted(drafts.length, 'draft')} to decide on: ${reviewCommand(drafts)}`;
      return [...learningTable(views, this.out), ...(drafts.length > 0 ? ['', hint] : [])];
    });
    this.warn(...ignoredGuardWarnings(views));
  }

  private async listSwept(memory: Memory): Promise<void> {
    const swept = await memory.learnings.removed(this.scope);
    const rows = swept.map(({ id, at, reason }) => [id, localTime(at), oneLine(reason)]);
    this.report(swept, () => (rows.length > 0 ? columns(rows) : ['Nothing was swept away.']));
  }
}

export class LearnShowCommand extends TieredCommand {
  static override paths = [['learn', 'show']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.remember,
    description: 'Show a learning with its evidence',
    examples: [['By any unique start of its id', 'backstory learn show L3f9a']],
  });

  id = Option.String({ name: 'id' });

  protected async run(): Promise<void> {
    const view = await (await this.memory()).get(this.id, this.scope);
    this.report(view, () => learningLines(view, this.out.colours));
    this.warn(...ignoredGuardWarnings([view]));
  }
}

export class LearnHistoryCommand extends TieredCommand {
  static override paths = [['learn', 'history']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.remember,
    description: 'Show every change to a learning',
    details: "That includes an edit that lost to a teammate's, and why a sweep removed it.",
    examples: [['Who changed it, and from what', 'backstory learn history L3f9a']],
  });

  id = Option.String({ name: 'id' });

  protected async run(): Promise<void> {
    const history = await (await this.memory()).learnings.history(this.id, this.scope);
    this.report(history, () => historyLines(history, this.out.colours));
  }
}

export class RecallCommand extends MemoryCommand {
  static override paths = [['recall']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.remember,
    description: 'Show what an agent would be told for a prompt, and why',
    examples: [['Try a learning out', 'backstory recall "add tax to the invoice total"']],
  });

  words = Option.Rest({ name: 'prompt', required: 1 });

  protected async run(): Promise<void> {
    const injection = await (await this.memory()).recall(this.words.join(' '));
    const reasons = injection.items.map(({ id, score, why }) => [id, score.toFixed(2), why]);
    this.report(injection, () => {
      if (injection.context === '') return ['Nothing would be injected.'];
      if (reasons.length === 0) return [injection.context];
      return [injection.context, '', this.out.colours.bold('Why'), ...indented(columns(reasons))];
    });
  }
}
