import { Option } from 'clipanion';
import type { Backstory } from '../../../api/backstory.js';
import { choice } from '../../../base/choice.js';
import { UsageError } from '../../../base/errors.js';
import { CATEGORY } from '../../command.js';
import { FilteredCommand } from '../../filtered-command.js';

/** Each tab, and the command that prints the same. */
const WITHOUT_TERMINAL = {
  sessions: 'list',
  retros: 'retro',
  learnings: 'learn list',
  digests: 'digest',
  work: 'work list',
};
const TABS = Object.keys(WITHOUT_TERMINAL) as (keyof typeof WITHOUT_TERMINAL)[];

export class BrowseCommand extends FilteredCommand {
  static override paths = [['browse']];
  static override usage = FilteredCommand.Usage({
    category: CATEGORY.read,
    description: 'Look through sessions, learnings and work, full screen',
    details: `
      It opens on this repository, and Esc leads to the others that you have set up.
      Press ? there for the keys.`,
    examples: [
      ['Sessions and their timelines', 'backstory browse'],
      ["Decide on another project's drafts", 'backstory browse learnings -p shop'],
    ],
  });

  tab = Option.String({ name: TABS.join('|'), required: false });
  project = Option.String('-p,--project', { description: "A project's name, or its folder" });

  protected async run(): Promise<void> {
    const tab = choice('screen', this.tab ?? 'sessions', TABS);
    if (this.json || !process.stdin.isTTY || !this.out.isTerminal || process.env.TERM === 'dumb') {
      throw new UsageError(
        'browse needs a terminal.',
        `Use "backstory ${WITHOUT_TERMINAL[tab]}" instead, which also takes --json.`,
      );
    }
    await (
      await import('../../../reading/filters.js')
    ).recordFilter({ ...this.filter, file: undefined });
    const { openProjectChoice } = await import('../../../api/projects.js');
    const warnings: string[] = [];
    const { projects, chosen } = await openProjectChoice(this.directory, this.project, {
      onWarning: (warning) => warnings.push(warning),
    });
    try {
      const { projectsScreen, projectTabs } = await import('../../../ui/screens/projects.js');
      const { show } = await import('../../../ui/terminal/show.js');
      const { filter, out } = this;
      const settingOf = (backstory: Backstory) => ({ backstory, filter, colours: out.colours });
      const screens = [
        projectsScreen(projects.map(settingOf), tab),
        ...(chosen ? [projectTabs(settingOf(chosen), tab)] : []),
      ];
      await show(screens, (text) => out.sanitize(text));
    } finally {
      for (const project of projects) project.close();
      this.warn(...warnings);
    }
    // What is still loading or being indexed must not keep the shell waiting.
    process.exit(0);
  }
}
