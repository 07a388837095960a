import { counted } from '../../../base/text.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';

export class ReindexCommand extends BackstoryCommand {
  static override paths = [['reindex']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.maintain,
    description: 'Rebuild the index from the shadow branches',
    examples: [['After the index was deleted or damaged', 'backstory reindex']],
  });

  protected async run(): Promise<void> {
    const result = await (await this.backstory()).reindex();
    const sessions = counted(result.sessions, 'session');
    this.report(result, () => [
      result.changed ? `Indexed ${sessions}.` : `The index of ${sessions} was already right.`,
    ]);
  }
}
