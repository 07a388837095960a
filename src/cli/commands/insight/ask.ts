import { Option } from 'clipanion';
import { UsageError } from '../../../base/errors.js';
import { CATEGORY } from '../../command.js';
import { countOf } from '../../flag-values.js';
import { ReportCommand } from '../../report-command.js';
import { viaOption } from '../../via-option.js';

export class AskCommand extends ReportCommand {
  static override paths = [['ask']];
  static override usage = ReportCommand.Usage({
    category: CATEGORY.understand,
    description: 'Answer a question from the sessions, with citations',
    details: `
      Your agent CLI proposes search terms, then answers from the passages found, which are redacted first.
      Without one, the passages are printed.`,
    examples: [
      ['Ask', 'backstory ask why did we drop the retry queue'],
      ['See the saved answers', 'backstory ask --list'],
    ],
  });

  words = Option.Rest({ name: 'question' });
  limit = Option.String('-n,--limit,--recent', { description: 'This many sessions; 5 by default' });
  via = viaOption();
  list = Option.Boolean('--list', false, { description: 'List the saved answers' });
  show = Option.String('--show', { description: 'Show the saved answer with this id' });

  protected async run(): Promise<void> {
    const limit = countOf('-n', this.limit);
    if ([this.words.length > 0, this.list, this.show !== undefined].filter(Boolean).length !== 1) {
      throw new UsageError(
        'ask takes one of: a question, --list or --show <id>.',
        'See how to use it: backstory help ask',
      );
    }
    const { ask, listAnswers, showAnswer } = await import('../../../assist/ask.js');
    const { answerLines, savedAnswerLines } = await import('../../../render/model-help.js');
    const projects = await this.projects();
    if (this.list) {
      const answers = (await listAnswers(projects)).slice(0, limit);
      this.report(answers, () => savedAnswerLines(answers, this.out));
    } else if (this.show === undefined) {
      this.context.err.progress('Looking for the answer… ');
      const options = { ...this.filter, limit, via: this.via };
      const answer = await ask(projects, this.words.join(' '), options);
      this.report(answer, () => answerLines(answer, this.out));
    } else {
      const answer = await showAnswer(projects, this.show);
      const title = this.out.colours.bold(answer.question);
      this.report(answer, () => [title, '', ...answerLines(answer, this.out)]);
    }
  }
}
