import { Option } from 'clipanion';
import { UsageError } from '../../../base/errors.js';
import { counted } from '../../../base/text.js';
import type { AgentReport, InitResult } from '../../../install/init.js';
import type { McpReport } from '../../../install/mcp.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';

const WHAT_IS_RECORDED = {
  full: [
    'Recorded, with secrets redacted: prompts, replies, commands and the telling part of their',
    'output, edits as patches, commits and token counts. It all goes into refs/backstory/.',
  ],
  summary: [
    'Recorded, with secrets redacted: prompts, replies, commands, the names of changed files,',
    'commits and token counts, but no patches or output. It all goes into refs/backstory/.',
  ],
};
const MIRROR_WARNING = 'Beware that "git push --mirror" publishes every local ref.';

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
      [
        'With a review of each pull request',
        'backstory init --ci github --install-from tools/backstory.tgz',
      ],
    ],
  });

  agents = Option.Array('--agent', [], { description: 'This agent, in place of those detected' });
  local = Option.Boolean('--local', false, { description: 'Use settings that are not committed' });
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
    const { init } = await import('../../../install/init.js');
    const { agents, local, instructions, ci, comment, installFrom, fetchWithGit, dryRun } = this;
    if (comment && ci === undefined) throw new UsageError('--comment needs --ci.');
    if (installFrom !== undefined && ci === undefined)
      throw new UsageError('--install-from needs --ci.');
    const result = await init(await this.repository(), {
      agents,
      local,
      instructions,
      ci,
      comment,
      installFrom,
      fetchWithGit,
      dryRun,
    });
    this.report(result, () => resultLines(result));
    this.warn(...result.warnings);
  }
}

function resultLines(result: InitResult): string[] {
  const { agents, dryRun, exclude, pastSessions } = result;
  const lines = agents.flatMap((agent) => fileLines(agent, dryRun));
  if (result.chosenBy === 'default') {
    const titles = agents.map(({ title }) => title).join(', ');
    lines.unshift(`No agent was detected, so this is for ${titles}. Name another with --agent.`);
  }
  if (exclude)
    lines.push(`${dryRun ? 'Would tell' : 'Told'} git to ignore that, in ${exclude.path}.`);
  if (result.scope === 'shared') {
    lines.push('You can commit that: for teammates without backstory, the hooks do nothing.');
  }
  lines.push(...result.mcp.flatMap((each) => mcpLines(each, dryRun)));
  if (result.instructions.length > 0) {
    lines.push(
      `${dryRun ? 'Would add' : 'Added'} a note on backstory to ${result.instructions.join(', ')}.`,
    );
  }
  if (result.workflow) {
    const { path, action, nextStep, installsFrom } = result.workflow;
    lines.push(
      action === 'unchanged'
        ? `${path} is up to date.`
        : `${dryRun ? 'Would write' : 'Wrote'} ${path}. ${nextStep}`,
    );
    if (installsFrom) lines.push(`Its job installs Backstory from ${installsFrom}`);
  }
  if (result.fetchesWithGit) {
    lines.push(
      `git fetch ${dryRun ? 'would bring' : 'now brings'} the sessions on ${result.fetchesWithGit} too.`,
    );
  }
  const whereItGoes =
    result.sharedWith.length > 0
      ? `It is shared with ${result.sharedWith.join(', ')}.`
      : 'Nothing leaves this machine until you run backstory share.';
  lines.push('', ...WHAT_IS_RECORDED[result.capture ?? 'full'], whereItGoes, MIRROR_WARNING);

  for (const { title, subdirectoryStep } of agents) {
    const skips = `${title} skips these hooks when it is started in a subdirectory.`;
    if (subdirectoryStep) lines.push('', skips, subdirectoryStep);
  }
  for (const { title, trustStep } of agents) {
    if (trustStep) lines.push('', `${title} runs the hooks only once you approve them.`, trustStep);
  }
  const found = `Found ${counted(pastSessions, 'past session')}. Next: backstory import`;
  return [...lines, '', pastSessions > 0 ? found : 'Found no past sessions to import.'];
}

function mcpLines({ file, command }: McpReport, dryRun: boolean): string[] {
  if (command) return [`To let the agent search and save, run: ${command}`];
  if (!file) return [];
  if (file.action === 'unchanged') return [`The MCP server is already in ${file.path}.`];
  return [`${dryRun ? 'Would register' : 'Registered'} the MCP server in ${file.path}.`];
}

function fileLines({ title, files }: AgentReport, dryRun: boolean): string[] {
  return files.map(({ path, action }) =>
    action === 'unchanged'
      ? `The hooks for ${title} are already in ${path}.`
      : `${dryRun ? 'Would register' : 'Registered'} hooks for ${title} in ${path}.`,
  );
}
