import { Option } from 'clipanion';
import { counted } from '../../../base/text.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';
import { MemoryCommand } from './base.js';

export class RulesCommand extends MemoryCommand {
  static override paths = [['rules']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.remember,
    description: "Keep the active rules in the agents' instruction files",
    details: `
      It writes one marked block in AGENTS.md, and in CLAUDE.md, GEMINI.md and Cursor's rules where
      those agents are in use. The rest of each file stays as it is.`,
    examples: [['See the diff first', 'backstory rules --dry-run']],
  });

  all = Option.Boolean('--all', false, { description: "Make every agent's file" });
  dryRun = Option.Boolean('--dry-run', false, { description: 'Show the diff, and write nothing' });

  protected async run(): Promise<void> {
    const { all, dryRun } = this;
    const result = await (await this.memory()).writeRules({ all, dryRun });
    const { paintPatch } = await import('../../../render/turns.js');
    const rules = counted(result.rules, 'active rule');
    this.report(result, () => {
      if (result.files.length === 0) return [`Nothing to change, with ${rules}.`];
      const diffs = result.files.flatMap(({ diff }) => paintPatch(diff, this.out.colours));
      return [
        ...diffs,
        '',
        `${dryRun ? 'Would update' : 'Updated'} ${counted(result.files.length, 'file')}, with ${rules}.`,
      ];
    });
  }
}
