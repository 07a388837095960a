import { Option } from 'clipanion';
import type { Backstory } from '../api/backstory.js';
import { BackstoryError } from '../base/errors.js';
import { FilteredCommand } from './filtered-command.js';

/** A command over many sessions, of this repository or of all. */
export abstract class ReportCommand extends FilteredCommand {
  global = Option.Boolean('--global', false, {
    description: 'Over every repository that you have set up',
  });

  private allProjects: Backstory[] = [];

  override async execute(): Promise<number> {
    try {
      return await super.execute();
    } finally {
      for (const project of this.allProjects) project.close();
    }
  }

  protected async projects(): Promise<Backstory[]> {
    if (!this.global) return [await this.backstory()];
    const { openAllProjects } = await import('../api/projects.js');
    const projects = await openAllProjects({ onWarning: (warning) => this.warn(warning) });
    this.allProjects = projects;
    if (projects.length > 0) return projects;
    throw new BackstoryError('No repository has been set up yet.', 'In each, run: backstory init');
  }
}
