import { glance } from '../../health/glance.js';
import { glanceLines } from '../../render/glance.js';
import { BackstoryCommand } from '../command.js';

/** Bare `backstory` in a checkout. It has no name, so no list of commands holds it. */
export class GlanceCommand extends BackstoryCommand {
  static override paths = [BackstoryCommand.Default];

  protected async run(): Promise<void> {
    this.out.print(glanceLines(await glance(await this.backstory()), this.out));
  }
}
