import { Option } from 'clipanion';
import { UsageError } from '../../../base/errors.js';
import { counted, oneLine } from '../../../base/text.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';
import { MemoryCommand } from './base.js';

export class RulesCommand extends MemoryCommand {
  static override paths = [['rules']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.remember,
    description: 'Write the active rules to instruction files, or pin them',
    details: `
      It writes one marked block in AGENTS.md, and in CLAUDE.md, GEMINI.md and Cursor's rules where
      those agents are in use. The rest of each file stays as it is.

      With --pin it writes the rules and guards to .backstory-rules.md instead. Once that file is on
      the default branch, they hold whatever anyone pushes to Backstory's refs.`,
    examples: [
      ['See the diff first', 'backstory rules --dry-run'],
      ['Have rules reviewed like code, and let no others act', 'backstory rules --pin --only'],
    ],
  });

  all = Option.Boolean('--all', false, { description: "Make every agent's file" });
  pin = Option.Boolean('--pin', false, {
    description: 'Write them to .backstory-rules.md, for review',
  });
  only = Option.Boolean('--only', {
    description: "With --pin: a teammate's rule acts only once pinned",
  });
  dryRun = Option.Boolean('--dry-run', false, { description: 'Show the diff, and write nothing' });

  protected async run(): Promise<void> {
    const { all, pin, only, dryRun } = this;
    if (only !== undefined && !pin) throw new UsageError('--only needs --pin.');
    if (all && pin) throw new UsageError('Give --all or --pin, but not both.');
    const memory = await this.memory();
    const pinned = pin ? await memory.pinRules({ only, dryRun }) : undefined;
    const result = pinned ?? (await memory.writeRules({ all, dryRun }));
    const { paintPatch } = await import('../../../render/turns.js');
    const rules = counted(result.rules, 'active rule');
    this.report(result, () => {
      if (result.files.length === 0) return [`Nothing to change, with ${rules}.`];
      const diffs = result.files.flatMap(({ diff }) => paintPatch(diff, this.out.colours));
      return [
        ...diffs,
        '',
        `${dryRun ? 'Would update' : 'Updated'} ${counted(result.files.length, 'file')}, with ${rules}.`,
        ...(pin && !dryRun ? ['Commit it. It takes effect once it is on the default branch.'] : []),
      ];
    });
    for (const { id, text } of pinned?.unpinned ?? []) {
      this.warn(`This unpins ${id}, since someone has retired or removed it: "${oneLine(text)}"`);
    }
  }
}
