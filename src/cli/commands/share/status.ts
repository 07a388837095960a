import { statusLines } from '../../../render/status.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';

export class StatusCommand extends BackstoryCommand {
  static override paths = [['status']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.share,
    description: 'Show what is recorded, unshared and refused',
    details: 'It tells what was known at the last sync, and contacts no remote.',
    examples: [['Before you leave for the day', 'backstory status']],
  });

  protected async run(): Promise<void> {
    const status = await (await this.backstory()).status();
    this.report(status, () => statusLines(status, this.out.colours));
  }
}
