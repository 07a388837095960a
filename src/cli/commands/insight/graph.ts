import { CATEGORY } from '../../command.js';
import { ReportCommand } from '../../report-command.js';

export class GraphCommand extends ReportCommand {
  static override paths = [['graph']];
  static override usage = ReportCommand.Usage({
    category: CATEGORY.understand,
    description: 'Show hot files, files that change together, and where trouble clusters',
    examples: [
      ['What changes with one file, and who changes it', 'backstory graph --file src/cart.ts'],
    ],
  });

  protected async run(): Promise<void> {
    const { graph } = await import('../../../insight/entries.js');
    const { graphLines } = await import('../../../render/graph.js');
    const result = await graph(await this.projects(), this.filter);
    this.report(result, () => graphLines(result, this.out));
  }
}
