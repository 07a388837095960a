import { Option } from 'clipanion';
import { UsageError } from '../../../base/errors.js';
import type { InitResult } from '../../../install/init-result.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';

export class InitCommand extends BackstoryCommand {
  static override paths = [['init']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.setUp,
    description: "Record this repository's agent sessions from now on",
    details: `
      It registers hooks in the agents' settings, and leaves the rest of those files as it is.
      Running it again brings the hooks up to date.`,
    examples: [
      ['For everyone who has backstory, once you commit the settings', 'backstory init'],
      ['For this clone alone, subdirectories included', 'backstory init --local'],
      ['For all your repositories but one', 'backstory init --global --except ~/src/diary'],
      [
        'With a review of each pull request',
        'backstory init --ci github --install-from tools/backstory.tgz',
      ],
    ],
  });

  agents = Option.Array('--agent', [], { description: 'This agent, in place of those detected' });
  local = Option.Boolean('--local', false, { description: 'Use settings that are not committed' });
  global = Option.Boolean('--global', false, {
    description: 'Use your own settings, for all your repositories',
  });
  except = Option.Array('--except', [], {
    description: 'With --global, leave out the repository in this folder',
  });
  instructions = Option.Boolean('--instructions', false, {
    description: 'Add a note on using backstory to AGENTS.md and its like',
  });
  ci = Option.String('--ci', { description: 'Write a review workflow: github or gitlab' });
  comment = Option.Boolean('--comment', false, {
    description: 'With --ci, keep one comment up to date',
  });
  installFrom = Option.String('--install-from', {
    description: 'With --ci, a git URL#commit or a tarball to install',
  });
  fetchWithGit = Option.Boolean('--fetch-with-git', false, {
    description: "Let plain git fetch bring teammates' sessions",
  });
  dryRun = Option.Boolean('--dry-run', false, { description: 'Say what would change' });

  protected async run(): Promise<void> {
    const { initLines } = await import('../../../render/init.js');
    const result = await (this.global ? this.everywhere() : this.here());
    this.report(result, () => initLines(result));
    this.warn(...result.warnings);
  }

  private async everywhere(): Promise<InitResult> {
    const { agents, dryRun } = this;
    const forOneRepository = {
      '--local': this.local,
      '--instructions': this.instructions,
      '--ci': this.ci !== undefined,
      '--comment': this.comment,
      '--install-from': this.installFrom !== undefined,
      '--fetch-with-git': this.fetchWithGit,
    };
    const [flag] = Object.entries(forOneRepository).find(([, isGiven]) => isGiven) ?? [];
    if (flag) throw new UsageError(`${flag} is for one repository, and cannot go with --global.`);
    const { initGlobally } = await import('../../../install/global.js');
    return initGlobally({ agents, dryRun, except: this.except.map((each) => this.pathOf(each)) });
  }

  private async here(): Promise<InitResult> {
    if (this.except.length > 0) throw new UsageError('--except needs --global.');
    const { init } = await import('../../../install/init.js');
    const { agents, local, instructions, ci, comment, installFrom, fetchWithGit, dryRun } = this;
    if (comment && ci === undefined) throw new UsageError('--comment needs --ci.');
    if (installFrom !== undefined && ci === undefined)
      throw new UsageError('--install-from needs --ci.');
    return init(await this.repository(), {
      agents,
      local,
      instructions,
      ci,
      comment,
      installFrom,
      fetchWithGit,
      dryRun,
    });
  }
}
