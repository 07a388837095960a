import { Option } from 'clipanion';
import type { SessionFilter } from '../reading/filters.js';
import { BackstoryCommand } from './command.js';

/** A command that takes the filters of `query`. */
export abstract class FilteredCommand extends BackstoryCommand {
  file = Option.String('--file', { description: 'Changed this path, folder or glob' });
  type = Option.String('--type', { description: 'Of this type, such as bugfix or feature' });
  risk = Option.String('--risk', { description: 'Of this risk: low, medium or high' });
  agent = Option.String('--agent', { description: 'By this agent' });
  author = Option.String('--author', { description: 'By an author whose name or email has this' });
  branch = Option.String('--branch', { description: 'Worked on this branch' });
  since = Option.String('--since', { description: 'Since a date, or "7 days", "1 month"' });

  protected get filter(): SessionFilter {
    const { file, type, risk, agent, author, branch, since } = this;
    return { file, type, risk, agent, author, branch, since };
  }
}
