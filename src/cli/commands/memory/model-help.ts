import { Option } from 'clipanion';
import { counted } from '../../../base/text.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';
import { FilteredCommand } from '../../filtered-command.js';
import { countOf } from '../../flag-values.js';
import { viaOption } from '../../via-option.js';

export class LearnDistillCommand extends FilteredCommand {
  static override paths = [['learn', 'distill']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.remember,
    description: 'Have your agent CLI draft lessons from sessions',
    details: 'Without an id it takes the newest sessions that fit the filters.',
    examples: [['From the last ten', 'backstory learn distill --last 10']],
  });

  session = Option.String({ name: 'id', required: false });
  last = Option.String('-n,--last,--recent', { description: 'This many sessions; 5 by default' });
  via = viaOption();

  protected async run(): Promise<void> {
    const { distill } = await import('../../../assist/distill.js');
    const { modelDraftLines } = await import('../../../render/model-help.js');
    const { session, via } = this;
    const options = { ...this.filter, session, via, recent: countOf('--last', this.last) };
    this.context.err.progress('Asking the model… ');
    const result = await distill(await this.backstory(), options);
    this.report(result, () => {
      if (result.sessions.length === 0) return ['No session matches.'];
      if (result.drafts.length > 0) return modelDraftLines(result.drafts, this.out);
      return [`No new lesson was found in ${counted(result.sessions.length, 'session')}.`];
    });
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
