import { Option } from 'clipanion';
import { sessionTable } from '../../../render/sessions.js';
import { CATEGORY, remoteUrlOption } from '../../command.js';
import { FilteredCommand } from '../../filtered-command.js';
import { countOf } from '../../flag-values.js';

const SCREENFUL = 30;

export class ListCommand extends FilteredCommand {
  static override paths = [['list']];
  static override usage = FilteredCommand.Usage({
    category: CATEGORY.read,
    description: 'List sessions, newest first',
    details: `A terminal shows the newest ${SCREENFUL}. A pipe and --json get them all.`,
    examples: [
      ['The last five sessions', 'backstory list --recent 5'],
      ['All of them, for a program', 'backstory list --json'],
      ['With no clone', 'backstory list --remote-url https://example.com/team/shop.git'],
    ],
  });

  recent = Option.String('-n,--recent,--limit', { description: 'Only this many, the newest' });
  all = Option.Boolean('--all', false, { description: 'Every match, also on a terminal' });
  remoteUrl = remoteUrlOption();

  protected async run(): Promise<void> {
    const asked = countOf('--recent', this.recent);
    const fitsScreen = asked === undefined && !this.all && !this.json && this.out.isTerminal;
    const reader = await this.reader(this.remoteUrl);
    const records = await reader.query({
      ...this.filter,
      recent: fitsScreen ? SCREENFUL + 1 : asked,
    });

    this.report(records, () => {
      if (records.length === 0) return this.nothingFound();
      if (!fitsScreen || records.length <= SCREENFUL) return sessionTable(records, this.out);
      const hint = this.out.colours.dim('There are more. Add --all to see them.');
      return [...sessionTable(records.slice(0, SCREENFUL), this.out), hint];
    });
  }

  private nothingFound(): string[] {
    const isFiltered = Object.values(this.filter).some((value) => value !== undefined);
    if (isFiltered) return ['No session matches.'];
    if (this.remoteUrl !== undefined) return ['No sessions have been shared to this remote.'];
    return [
      'No sessions are recorded yet.',
      'Record new ones with: backstory init',
      'Add earlier ones with: backstory import',
      "Fetch your teammates' with: backstory sync",
    ];
  }
}

export class QueryCommand extends ListCommand {
  static override paths = [['query']];
  static override usage = ListCommand.Usage({
    category: CATEGORY.read,
    description: 'Find sessions by file, type, risk, agent, author, branch or date',
    details: `
      A session must match every filter. --type, --risk and --agent take several values with commas.
      --file starts from the current directory. Quote a glob, so that the shell leaves it alone.`,
    examples: [
      ['Who changed this folder lately', 'backstory query --file src/auth --since "2 weeks"'],
      ['Risky changes to SQL files', "backstory query --file '*.sql' --risk high --json"],
    ],
  });
}
