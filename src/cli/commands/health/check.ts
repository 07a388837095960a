import { Option } from 'clipanion';
import { counted } from '../../../base/text.js';
import type { Readiness } from '../../../health/check/check.js';
import { checkLines } from '../../../render/checks.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';

export class CheckCommand extends BackstoryCommand {
  static override paths = [['check']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.setUp,
    description: 'Check that this checkout is ready for an agent',
    details: `
      Each finding comes with its fix. It exits 1 when a check fails, and 0 on warnings.
      It runs none of the project's code, unless you add --run-tests.`,
    examples: [
      ['Before a session', 'backstory check'],
      ['As a gate', 'backstory check --strict --skip memory,agents'],
    ],
  });

  skip = Option.Array('--skip', [], {
    description:
      'Leave out: git, dependencies, tests, tools, variables, memory, instructions, agents, token-savers or settings',
  });
  strict = Option.Boolean('--strict', false, { description: 'Exit 1 on a warning too' });
  runTests = Option.Boolean('--run-tests', false, { description: 'Also run the test command' });

  protected async run(): Promise<number> {
    const { strict, runTests } = this;
    const skip = this.skip
      .flatMap((names) => names.split(','))
      .filter((name) => name.trim() !== '');
    this.network.onProgress('Checking');
    const result = await (await this.backstory()).check({ skip, strict, runTests });
    this.report(result, () => [
      ...checkLines(result.checks, this.out.colours),
      '',
      conclusion(result),
    ]);
    return result.ok ? 0 : 1;
  }
}

function conclusion({ ok, checks }: Readiness): string {
  const count = (wanted: string) => checks.filter(({ status }) => status === wanted).length;
  const warnings = counted(count('warn'), 'warning');
  if (!ok) return `Not ready: ${counted(count('fail'), 'failure')} and ${warnings}.`;
  return count('warn') > 0 ? `Ready, with ${warnings}.` : 'Ready.';
}
