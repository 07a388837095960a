import { stripVTControlCharacters } from 'node:util';
import { Option } from 'clipanion';
import { CATEGORY, formatOption } from '../../command.js';
import { EnrichableCommand } from '../../enrichable-command.js';
import { formatOfFile } from '../../flag-values.js';

const MORE_FORMATS = ['markdown'];

export class DigestCommand extends EnrichableCommand {
  static override paths = [['digest']];
  static override usage = EnrichableCommand.Usage({
    category: CATEGORY.understand,
    description: 'Sum up what was worked on, and what came of it',
    details: 'It covers the last seven days, unless --since says otherwise.',
    examples: [
      ['Against the month before', 'backstory digest --since "1 month" --compare'],
      ['For a wiki', 'backstory digest --format markdown -o week.md'],
    ],
  });

  compare = Option.Boolean('--compare', false, {
    description: 'Show the change from the period before',
  });
  override format = formatOption(MORE_FORMATS);
  output = Option.String('-o,--output', { description: 'Write it to this file' });

  protected override readonly moreFormats = MORE_FORMATS;

  protected async run(): Promise<void> {
    const { digestLines, digestMarkdown } = await import('../../../render/digest.js');
    const { enrichmentLines, enrichmentMarkdown } = await import('../../../render/enrichment.js');
    const { digest } = await import('../../../insight/entries.js');
    const { digestRequest } = await import('../../../insight/digest.js');
    const { output, compare } = this;
    const format = this.json ? 'json' : (this.format ?? formatOfFile(output));
    const projects = await this.projects();
    const isForOthers = format === 'markdown' || (output !== undefined && format !== 'json');
    const report = await digest(projects, { ...this.filter, compare, hidesPrivate: isForOthers });
    const enrichment = await this.enrichment(projects, digestRequest(report));
    const result = { ...report, enrichment };

    const lines = () =>
      format === 'markdown'
        ? [...digestMarkdown(report), ...enrichmentMarkdown(enrichment)]
        : [...digestLines(report, this.out), ...enrichmentLines(enrichment, this.out)];
    if (output !== undefined && output !== '-') {
      const text =
        format === 'json'
          ? JSON.stringify(result, null, 2)
          : stripVTControlCharacters(lines().join('\n'));
      this.writeFile(output, `${text}\n`);
      this.report(result, () => [`Wrote ${output}.`]);
    } else {
      this.report(result, lines);
    }
  }
}
