import { Option } from 'clipanion';
import { CATEGORY } from '../../command.js';
import { countOf } from '../../flag-values.js';
import { ReportCommand } from '../../report-command.js';

export class DriftCommand extends ReportCommand {
  static override paths = [['drift']];
  static override usage = ReportCommand.Usage({
    category: CATEGORY.understand,
    description: 'Show which learnings work, which are ignored, and which are never needed',
    examples: [['Over the last 50 sessions', 'backstory drift -n 50']],
  });

  recent = Option.String('-n,--recent', { description: 'Over this many sessions; 200 by default' });

  protected async run(): Promise<void> {
    const { drift } = await import('../../../insight/drift/drift.js');
    const { driftLines } = await import('../../../render/drift.js');
    const result = await drift(await this.projects(), {
      ...this.filter,
      recent: countOf('-n', this.recent),
    });
    this.report(result, () => driftLines(result, this.out));
  }
}
