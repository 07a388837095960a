import { Option } from 'clipanion';
import type { Backstory } from '../api/backstory.js';
import type { Enrichment } from '../assist/enrich.js';
import { UsageError } from '../base/errors.js';
import { ReportCommand } from './report-command.js';
import { viaOption } from './via-option.js';

/** A report to which a model can add its prose. */
export abstract class EnrichableCommand extends ReportCommand {
  enrich = Option.Boolean('--enrich', false, {
    description: 'Have your agent CLI comment on it, and propose drafts',
  });
  via = viaOption();

  /** Undefined without `--enrich`. */
  protected async enrichment(
    projects: readonly Backstory[],
    request: { task: string; facts: unknown },
  ): Promise<Enrichment | undefined> {
    const { via } = this;
    if (via !== undefined && !this.enrich) throw new UsageError('--via needs --enrich.');
    const [first] = projects;
    if (!this.enrich || !first) return undefined;
    const { enrich } = await import('../assist/enrich.js');
    this.context.err.progress('Asking the model… ');
    return enrich(first, { ...request, via, projects });
  }
}
