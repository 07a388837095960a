import { Option } from 'clipanion';
import { BackstoryCommand, CATEGORY } from '../../command.js';
import { FilteredCommand } from '../../filtered-command.js';
import { countOf } from '../../flag-values.js';
import { viaOption } from '../../via-option.js';

export class LearnDistillCommand extends FilteredCommand {
  static override paths = [['learn', 'distill']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.remember,
    description: 'Have your agent CLI word the corrections in past sessions',
    details: `
      It reads the corrections and refusals that nobody has worded, newest first, ten to a call.
      A later run goes on where this one stopped. Sessions that have none are read whole.`,
    examples: [
      ['All that wait, up to the cap', 'backstory learn distill'],
      ['From the last ten sessions', 'backstory learn distill --last 10'],
    ],
  });

  session = Option.String({ name: 'id', required: false });
  last = Option.String('-n,--last,--recent', { description: 'Only from this many sessions' });
  max = Option.String('--max', { description: 'Read at most this many moments; 200 by default' });
  via = viaOption();

  protected async run(): Promise<void> {
    const { distill } = await import('../../../assist/distill/distill.js');
    const { distillationLines } = await import('../../../render/model-help.js');
    const { err } = this.context;
    const options = {
      ...this.filter,
      session: this.session,
      via: this.via,
      recent: countOf('--last', this.last),
      max: countOf('--max', this.max),
    };
    err.progress('Reading sessions… ');
    const result = await distill(await this.backstory(), {
      ...options,
      onProgress: ({ done, total, max }) =>
        err.progress(`Asking the model: ${done} of ${total} moments read (at most ${max} a run) `),
    });
    this.report(result, () => distillationLines(result, this.out));
  }
}

export class LearnResolveCommand extends BackstoryCommand {
  static override paths = [['learn', 'resolve']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.remember,
    description: 'Have your agent CLI find learnings that contradict',
    details: 'It changes none of them, and prints the commands that accept each proposal.',
    examples: [["Compare the project's active learnings", 'backstory learn resolve']],
  });

  via = viaOption();

  protected async run(): Promise<void> {
    const { resolveContradictions } = await import('../../../assist/contradictions.js');
    const { resolutionLines } = await import('../../../render/model-help.js');
    this.context.err.progress('Asking the model… ');
    const resolution = await resolveContradictions(await this.backstory(), { via: this.via });
    this.report(resolution, () => resolutionLines(resolution, this.out));
  }
}
