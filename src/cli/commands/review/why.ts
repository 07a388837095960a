import { Option } from 'clipanion';
import { BackstoryCommand, CATEGORY } from '../../command.js';

export class WhyCommand extends BackstoryCommand {
  static override paths = [['why']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.review,
    description: 'Name the sessions behind a line, a file or a commit',
    details:
      'Links are by content, so they hold after amend, rebase, squash, renames and reformatting.',
    examples: [
      ['What was asked when these lines were written', 'backstory why src/cart.ts:40-52'],
      ['The whole file, like blame', 'backstory why src/cart.ts'],
      ['A commit', 'backstory why HEAD'],
    ],
  });

  target = Option.String({ name: 'file[:line[-line]]|commit' });

  protected async run(): Promise<void> {
    const result = await (await this.backstory()).why(this.target);
    const { whyLines } = await import('../../../render/why.js');
    this.warn(...result.problems);
    this.report(result, () => whyLines(result, this.out));
  }
}
