import { Option } from 'clipanion';
import { counted } from '../../../base/text.js';
import type { TeamReport } from '../../../insight/report/data.js';
import { byteSize } from '../../../render/values.js';
import { CATEGORY } from '../../command.js';
import { countOf } from '../../flag-values.js';
import { ReportCommand } from '../../report-command.js';

export class HtmlReportCommand extends ReportCommand {
  static override paths = [['report']];
  static override usage = ReportCommand.Usage({
    category: CATEGORY.understand,
    description: 'Write one HTML page of mistakes, lessons, merged code, cost and sessions',
    details: `
      The page holds all that it needs and makes no network request, so it suits a CI artifact.
      It holds prompts and patches: pass it only to people who may read the repository.
      Without -o it goes into the git directory, where it cannot be committed by accident.
      --json prints its data, and writes the page only if -o names a file.`,
    examples: [
      ['Look at it now', 'backstory report --open'],
      ['In CI', 'backstory report --since "30 days" -o report.html'],
    ],
  });

  output = Option.String('-o,--output', {
    description: 'Write it to this file; - prints it',
  });
  open = Option.Boolean('--open', false, { description: 'Also open it in your browser' });
  maxSize = Option.String('--max-size', { description: 'In megabytes; 10 by default' });
  includePrivate = Option.Boolean('--include-private', false, {
    description: 'Also show private sessions, and your global learnings',
  });

  protected async run(): Promise<void> {
    const megabytes = countOf('--max-size', this.maxSize?.replace(/\s*mb?\s*$/i, ''));
    const { report } = await import('../../../api/report.js');
    const { savePage } = await import('../../../insight/report/saved-page.js');
    const projects = await this.projects();
    const data = await report(projects, {
      ...this.filter,
      includePrivate: this.includePrivate,
      maxBytes: megabytes && megabytes * 1e6,
      onProgress: this.network.onProgress,
    });
    this.context.err.progress('');
    if (this.json && (this.output ?? '-') === '-' && !this.open) {
      this.out.json(data);
      return;
    }

    const html = (await import('../../../ui/html.js')).htmlOf(data);
    if (this.output === '-') {
      this.out.document(html);
      return;
    }
    if (this.output !== undefined) this.writeFile(this.output, html);
    const name = this.output ?? savePage(this.global ? undefined : projects[0]?.repository, html);
    this.report(data, () => writtenLines(name, Buffer.byteLength(html), data));
    if (this.open) {
      const { openInBrowser } = await import('../../open-in-browser.js');
      if (!(await openInBrowser(this.pathOf(name)))) {
        this.warn(`No browser could be started. Open ${name} yourself, or set BROWSER.`);
      }
    }
  }
}

function writtenLines(name: string, bytes: number, { sessions, leftOut }: TeamReport): string[] {
  const lines = [`Wrote ${name}: ${counted(sessions.length, 'session')}, ${byteSize(bytes)}.`];
  if (leftOut.private > 0) {
    lines.push(`Left out: ${counted(leftOut.private, 'private session')}. See --include-private.`);
  }
  if (leftOut.timelines > 0)
    lines.push(`Without a timeline: ${counted(leftOut.timelines, 'session')}.`);
  if (leftOut.sessions > 0) {
    lines.push(
      `Only in the totals: the oldest ${counted(leftOut.sessions, 'session')}. See --max-size.`,
    );
  }
  return lines;
}
