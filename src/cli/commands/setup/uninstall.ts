import { Option } from 'clipanion';
import type { UninstallResult } from '../../../install/uninstall.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';

export class UninstallCommand extends BackstoryCommand {
  static override paths = [['uninstall']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.setUp,
    description: 'Remove the hooks, and keep what was recorded',
    details:
      'It undoes init, with any flags, and removes the push hook. To stop sharing too: backstory share --off',
    examples: [
      ['Stop recording', 'backstory uninstall'],
      ['See which files that would change', 'backstory uninstall --dry-run'],
    ],
  });

  agents = Option.Array('--agent', [], { description: "Only this agent's hooks" });
  dryRun = Option.Boolean('--dry-run', false, { description: 'Say what would change' });

  protected async run(): Promise<number> {
    const { uninstall } = await import('../../../install/uninstall.js');
    const { agents, dryRun } = this;
    const result = await uninstall(await this.repository(), { agents, dryRun });
    this.report(result, () => resultLines(result));
    this.warn(...result.problems);
    return result.problems.length > 0 ? 1 : 0;
  }
}

function resultLines({
  files,
  fetchedWithGit,
  instructions,
  dryRun,
  problems,
}: UninstallResult): string[] {
  if (files.length + fetchedWithGit.length + instructions.length === 0)
    return problems.length > 0 ? [] : ['There are no hooks to remove.'];
  const verb = dryRun ? 'Would remove' : 'Removed';
  const lines = files.map(({ path, action }) =>
    action === 'removed'
      ? `${verb} ${path}, which held nothing else.`
      : `${verb} backstory's entries from ${path}.`,
  );
  const refspecs = fetchedWithGit.map((remote) => `${verb} backstory's refspec from ${remote}.`);
  return [
    ...lines,
    ...refspecs,
    ...instructions.map((path) => `${verb} the note on backstory from ${path}.`),
    'Recorded sessions stay in refs/backstory/.',
  ];
}
