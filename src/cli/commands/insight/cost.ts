import { Option } from 'clipanion';
import { counted } from '../../../base/text.js';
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
      ['When a new model has no price', 'backstory cost --update-prices'],
    ],
  });

  by = Option.String('--by', {
    description: 'model, day, project, author, agent, branch or session',
  });
  plan = Option.String('--plan', {
    description: 'Compare with a subscription: dollars a month, pro, max5 or max20',
  });
  updatePrices = Option.Boolean('--update-prices', false, {
    description: "First download today's prices, for all your repositories",
  });

  protected async run(): Promise<void> {
    const projects = await this.projects();
    if (this.updatePrices) {
      const { updatePrices } = await import('../../../insight/cost/update-prices.js');
      const models = await updatePrices();
      this.tell([`Saved the prices of ${counted(models, 'model')}.`, '']);
    }
    const { cost } = await import('../../../insight/cost/cost.js');
    const { costLines } = await import('../../../render/cost.js');
    const { by, plan } = this;
    const result = await cost(projects, { ...this.filter, by, plan });
    this.report(result, () => costLines(result, this.out));
  }
}
