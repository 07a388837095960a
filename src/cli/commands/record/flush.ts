import { Option } from 'clipanion';
import { counted } from '../../../base/text.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';

export class FlushCommand extends BackstoryCommand {
  static override paths = [['flush']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.record,
    description: 'Move waiting hook events into shadow branches now',
    details: `
      The end of a turn and every reading command do this by themselves.
      Run it before you read the refs with plain git, or before a sandbox is torn down.`,
    examples: [['Store everything that is waiting', 'backstory flush']],
  });

  finished = Option.Boolean('--finished', false, {
    description: 'Leave turns that are still going on',
  });

  protected override readonly runsUnattended = true;

  protected async run(): Promise<number> {
    const backstory = await this.backstory();
    const { recorded, problems } = await backstory.flush({ finishedOnly: this.finished });
    this.report({ recorded: recorded.map(({ id }) => id), problems }, () => [
      `Recorded new events of ${counted(recorded.length, 'session')}.`,
    ]);
    return problems.length > 0 ? 1 : 0;
  }
}
