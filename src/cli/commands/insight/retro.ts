import { Option } from 'clipanion';
import { BackstoryError } from '../../../base/errors.js';
import { CATEGORY } from '../../command.js';
import { EnrichableCommand } from '../../enrichable-command.js';
import { countOf } from '../../flag-values.js';

export class RetroCommand extends EnrichableCommand {
  static override paths = [['retro']];
  static override usage = EnrichableCommand.Usage({
    category: CATEGORY.understand,
    description: 'Show what went wrong in a session, and what to learn from it',
    details: 'Without an id it takes the newest session. With --last, --json prints a list.',
    examples: [
      ['The last five', 'backstory retro --last 5'],
      ['To paste into any model', 'backstory retro 3f2a --prompt'],
    ],
  });

  id = Option.String({ name: 'id', required: false });
  last = Option.String('-n,--last,--recent', { description: 'The newest sessions, this many' });
  prompt = Option.Boolean('--prompt', false, { description: 'Print a prompt for any model' });

  protected async run(): Promise<void> {
    const { retro } = await import('../../../insight/retro/retro.js');
    const recent =
      countOf('--last', this.last) ?? (this.since === undefined ? undefined : Infinity);
    const projects = await this.projects();
    const retros = await retro(projects, { ...this.filter, session: this.id, recent });
    const [first] = retros;
    const isOne = this.id !== undefined || recent === undefined;
    if (!first && isOne)
      throw new BackstoryError('No session matches.', 'See them with: backstory list');

    const { retroPrompt, retroRequest } = await import('../../../insight/retro/assess.js');
    if (this.prompt) {
      const prompt = retroPrompt(retros);
      this.report({ prompt }, () => [prompt]);
      return;
    }
    const { retroLines, retrosLines } = await import('../../../render/retro.js');
    const { enrichmentLines } = await import('../../../render/enrichment.js');
    const enrichment = first && (await this.enrichment(projects, retroRequest(retros)));
    const several = this.enrich ? { sessions: retros, enrichment } : retros;
    this.report(isOne ? { ...first, enrichment } : several, () => {
      if (!first) return ['No session matches.'];
      const lines =
        retros.length === 1 ? retroLines(first, this.out) : retrosLines(retros, this.out);
      return [...lines, ...enrichmentLines(enrichment, this.out)];
    });
  }
}
