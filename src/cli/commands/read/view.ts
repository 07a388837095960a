import { Option } from 'clipanion';
import { SessionReader } from '../../../reading/session-reader.js';
import type { Session } from '../../../reading/session.js';
import { paintSummary } from '../../../render/sessions.js';
import { BackstoryCommand, CATEGORY, formatOption, remoteUrlOption } from '../../command.js';

const MORE_FORMATS = ['markdown', 'html'];

export class ViewCommand extends BackstoryCommand {
  static override paths = [['view']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.read,
    description: 'Show what a session did',
    details: `
      Name the session by any unique start of its id.
      --json prints its summary.json, with "turns" or "edits" added when you ask for them.`,
    examples: [
      ['Intent, changes, commands, errors and review hints', 'backstory view 3f2a'],
      ['The conversation, with each patch in place', 'backstory view 3f2a --turns --diff'],
      ['To paste into a pull request', 'backstory view 3f2a --format markdown'],
      ['As a page to attach', 'backstory view 3f2a --format html > session.html'],
    ],
  });

  id = Option.String({ name: 'id' });
  turns = Option.Boolean('--turns', false, { description: 'Show the conversation' });
  diff = Option.Boolean('--diff', false, { description: 'Show the patches' });
  remoteUrl = remoteUrlOption();
  override format = formatOption(MORE_FORMATS);
  includePrivate = Option.Boolean('--include-private', false, {
    description: 'As Markdown or HTML, also show what is private',
  });

  protected override readonly moreFormats = MORE_FORMATS;

  protected async run(): Promise<void> {
    const reader = await this.reader(this.remoteUrl);
    const session = await reader.session(this.id);
    if (this.format === 'html' && !this.json) {
      const { sessionReport } = await import('../../../insight/report/session-page.js');
      const page = await sessionReport(reader, session, { includePrivate: this.includePrivate });
      this.out.document((await import('../../../ui/html.js')).htmlOf(page));
      return;
    }
    if (!this.json) {
      this.out.print(await this.lines(reader, session));
      return;
    }
    this.out.json({
      ...(await session.summary()),
      turns: this.turns ? await session.turns() : undefined,
      edits: this.diff ? await session.edits() : undefined,
    });
  }

  private async lines(reader: SessionReader, session: Session): Promise<string[]> {
    if (this.format === 'markdown') {
      const { refuseIfPrivate } = await import('../../../insight/report/session-page.js');
      await refuseIfPrivate(reader, session, this.includePrivate);
      const { sessionMarkdown } = await import('../../../render/session-markdown.js');
      return sessionMarkdown(await session.whole(), this);
    }
    const { colours } = this.out;
    const { diffLines, turnLines } = await import('../../../render/turns.js');
    if (this.turns) return turnLines(await session.turns(), colours, this.diff);
    if (this.diff) {
      const edits = await session.edits();
      return edits.length > 0
        ? diffLines(edits, colours)
        : ['No edits were recorded in this session.'];
    }
    const { summaryText } = await import('../../../analysis/summary/text.js');
    return [paintSummary(summaryText(await session.summary()), colours)];
  }
}
