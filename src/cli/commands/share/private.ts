import { Option } from 'clipanion';
import { UsageError } from '../../../base/errors.js';
import { oneLine } from '../../../base/text.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';

export class PrivateCommand extends BackstoryCommand {
  static override paths = [['private']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.share,
    description: 'Keep one session, and its forks, on this machine',
    details: `
      A session's end may push it, so do this while it is still going on. Inside the agent, type
      "backstory private" as a prompt. To keep one prompt out of the record, start it with [private].`,
    examples: [
      ['Withhold it', 'backstory private 3f2a'],
      ['Let it be shared after all', 'backstory private 3f2a --off'],
    ],
  });

  id = Option.String({ name: 'id', required: false });
  off = Option.Boolean('--off', false, { description: 'No longer withhold it' });

  protected async run(): Promise<void> {
    const backstory = await this.backstory();
    const name = this.id ?? backstory.agent?.session?.id;
    if (name === undefined) {
      throw new UsageError(
        'Name the session, as backstory list shows it.',
        'Or type "backstory private" as a prompt in that session.',
      );
    }
    const result = await backstory.setPrivate(name, !this.off);
    const id = oneLine(result.id);
    this.report(result, () => {
      if (!result.private) return [`${id} is no longer private.`];
      if (this.off) {
        return [
          `${id} stays private, since it shares turns with a private session or carries one on.`,
          'Run this for that one too.',
        ];
      }
      if (result.pushedTo.length === 0) return [`${id} is private, and stays on this machine.`];
      return [
        `${id} is private from now on, but it was already pushed to ${result.pushedTo.join(', ')}.`,
        `To remove it from there and from every clone, this one too: backstory purge ${id}`,
      ];
    });
  }
}
