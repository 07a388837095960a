import { existsSync } from 'node:fs';
import { Option } from 'clipanion';
import { BackstoryError } from '../../../base/errors.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';

export class AuditCommand extends BackstoryCommand {
  static override paths = [['audit']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.setUp,
    description: "Show Claude Code's merged settings, and flag the risky ones",
    details: `
      It lists permissions, hooks, MCP servers, variables and plugins, each with its scope.
      It shows no variable's value, and changes nothing.`,
    examples: [['What may the agent do here, and who said so', 'backstory audit']],
  });

  strict = Option.Boolean('--strict', false, { description: 'Exit 1 when anything is flagged' });
  managedDir = Option.String('--managed-dir', {
    description: 'Read the managed settings from this folder, to try a policy',
  });

  protected async run(): Promise<number> {
    const { audit } = await import('../../../health/audit/audit.js');
    const { checkoutAround } = await import('../../../install/checkout.js');
    const { auditLines } = await import('../../../render/audit.js');
    const managed = this.managedDir === undefined ? undefined : this.pathOf(this.managedDir);
    if (managed && !existsSync(managed)) {
      throw new BackstoryError(
        `${managed} does not exist.`,
        'Check the path given to --managed-dir.',
      );
    }
    const checkout = await checkoutAround(this.directory);
    const result = await audit(checkout, managed);
    this.report(result, () => auditLines(result, checkout, this.out));
    return this.strict && result.findings.length > 0 ? 1 : 0;
  }
}
