import { Option } from 'clipanion';
import { CATEGORY } from '../../command.js';
import { ReportCommand } from '../../report-command.js';

export class CostCommand extends ReportCommand {
  static override paths = [['cost']];
  static override usage = ReportCommand.Usage({
    category: CATEGORY.understand,
    description: 'Count the tokens used, and what they cost at API prices',
    details: 'It covers all sessions, unless --since or another filter says otherwise.',
    examples: [
      ['Who spent what', 'backstory cost --since "1 month" --by author'],
      ['Against a subscription of 200 dollars a month', 'backstory cost --plan 200'],
    ],
  });

  by = Option.String('--by', {
    description: 'model, day, project, author, agent, branch or session',
  });
  plan = Option.String('--plan', {
    description: 'Compare with a subscription: dollars a month, pro, max5 or max20',
  });

  protected async run(): Promise<void> {
    const { cost } = await import('../../../insight/cost/cost.js');
    const { costLines } = await import('../../../render/cost.js');
    const { by, plan } = this;
    const result = await cost(await this.projects(), { ...this.filter, by, plan });
    this.report(result, () => costLines(result, this.out));
  }
}
