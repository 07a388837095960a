import { Option } from 'clipanion';
import type { UninstallResult } from '../../../install/uninstall.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';

export class UninstallCommand extends BackstoryCommand {
  static override paths = [['uninstall']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.setUp,
    description: 'Remove the hooks, and keep what was recorded',
    details:
      'It undoes init and join in this repository, and removes the push hook. To stop sharing too: backstory share --off',
    examples: [
      ['Stop recording', 'backstory uninstall'],
      ['See which files that would change', 'backstory uninstall --dry-run'],
    ],
  });

  agents = Option.Array('--agent', [], { description: "Only this agent's hooks" });
  global = Option.Boolean('--global', false, { description: 'Undo init --global instead' });
  dryRun = Option.Boolean('--dry-run', false, { description: 'Say what would change' });

  protected async run(): Promise<number> {
    const { uninstall } = await import('../../../install/uninstall.js');
    const { uninstallGlobally } = await import('../../../install/global.js');
    const options = { agents: this.agents, dryRun: this.dryRun };
    const result = this.global
      ? uninstallGlobally(options)
      : await uninstall(await this.repository(), options);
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
  isLeftOut,
  keptForClones = [],
  committed = [],
}: UninstallResult): string[] {
  if (files.length + fetchedWithGit.length + instructions.length === 0 && !isLeftOut)
    return problems.length > 0 ? [] : ['There are no hooks to remove.'];
  const verb = dryRun ? 'Would remove' : 'Removed';
  const lines = files.map(({ path, action }) => {
    if (action === 'removed') return `${verb} ${path}, which held nothing else.`;
    if (!keptForClones.includes(path)) return `${verb} backstory's entries from ${path}.`;
    return `${dryRun ? 'Would limit' : 'Limited'} ${path} to the clones that you ran init or join in.`;
  });
  const refspecs = fetchedWithGit.map((remote) => `${verb} backstory's refspec from ${remote}.`);
  return [
    ...lines,
    ...refspecs,
    ...instructions.map((path) => `${verb} the note on backstory from ${path}.`),
    ...(isLeftOut
      ? [`${dryRun ? 'Would leave' : 'Left'} this repository out of init --global.`]
      : []),
    'Recorded sessions stay in refs/backstory/.',
    ...teamLines(committed),
  ];
}

function teamLines(committed: readonly string[]): string[] {
  if (committed.length === 0) return [];
  return [
    '',
    `If you commit the change to ${committed.join(', ')}, it holds for your whole team.`,
    'To leave by yourself, undo it with git restore, and run: npm uninstall -g git-backstory',
  ];
}
