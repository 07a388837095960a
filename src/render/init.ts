import { adapterNamed } from '../agents/registry.js';
import { counted } from '../base/text.js';
import type { AgentReport, InitResult } from '../install/init-result.js';
import type { McpReport } from '../install/mcp.js';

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

/** All that `init` prints, except the warnings. */
export function initLines(result: InitResult): string[] {
  return [
    ...changeLines(result),
    '',
    ...recordingLines(result),
    ...agentStepLines(result),
    '',
    ...nextStepLines(result),
  ];
}

/** Which files were written. */
export function changeLines(result: InitResult): string[] {
  const { agents, dryRun, exclude, updatedHooks = [], formerServers = [] } = result;
  const did = (done: string, wouldDo: string) => (dryRun ? `Would ${wouldDo}` : done);
  const lines = agents.flatMap((agent) => [
    ...hookLines(agent, updatedHooks, dryRun),
    ...permissionLines(agent, dryRun),
  ]);
  if (result.chosenBy === 'default') {
    const titles = agents.map(({ title }) => title).join(', ');
    lines.unshift(`No agent was detected, so this is for ${titles}. Name another with --agent.`);
  }
  if (exclude)
    lines.push(`${did('Told', 'tell')} git to ignore the local settings, in ${exclude.path}.`);
  for (const path of updatedHooks) {
    const commit = result.scope === 'shared' ? '' : ' Commit that for your team.';
    lines.push(`${did('Updated', 'update')} the older hooks in ${path}.${commit}`);
  }
  for (const { path } of formerServers) {
    lines.push(
      `${did('Took', 'take')} the MCP server out of ${path}: it fails for teammates without backstory.`,
    );
  }
  lines.push(...result.mcp.flatMap((each) => mcpLines(each, dryRun)));
  if (result.instructions.length > 0) {
    lines.push(`${did('Added', 'add')} a note on backstory to ${result.instructions.join(', ')}.`);
  }
  if (result.workflow) {
    const { path, action, nextStep, installsFrom } = result.workflow;
    lines.push(
      action === 'unchanged'
        ? `${path} is up to date.`
        : `${did('Wrote', 'write')} ${path}. ${nextStep}`,
    );
    if (installsFrom) lines.push(`Its job installs Backstory from ${installsFrom}`);
  }
  if (result.fetchesWithGit) {
    lines.push(
      `git fetch ${dryRun ? 'would bring' : 'now brings'} the sessions on ${result.fetchesWithGit} too.`,
    );
  }
  for (const path of result.leftOut ?? []) {
    lines.push(
      `${did('Left', 'leave')} out ${path}. To take it back in, run there: backstory init --local`,
    );
  }
  return lines;
}

/** What is recorded, and where it goes. */
export function recordingLines({ capture = 'full', scope, sharedWith }: InitResult): string[] {
  const unshared =
    scope === 'global'
      ? 'Nothing leaves a repository until you run backstory share in it.'
      : 'Nothing leaves this machine until you run backstory share.';
  const whereItGoes =
    sharedWith.length > 0 ? `It is shared with ${sharedWith.join(', ')}.` : unshared;
  return [...WHAT_IS_RECORDED[capture], whereItGoes, MIRROR_WARNING];
}

/** What is left to do in each agent. Each step begins with an empty line. */
export function agentStepLines({ agents }: InitResult): string[] {
  return [
    ...agents.flatMap(({ title, subdirectoryStep: step }) =>
      step ? ['', `${title} skips these hooks when it is started in a subdirectory.`, step] : [],
    ),
    ...agents.flatMap(({ title, trustStep: step }) =>
      step ? ['', `${title} runs the hooks only once you approve them.`, step] : [],
    ),
  ];
}

function nextStepLines({ scope, pastSessions }: InitResult): string[] {
  if (scope === 'global') {
    return [
      'This holds in every repository. To leave one out: backstory init --global --except <folder>',
    ];
  }
  const found = `Found ${counted(pastSessions, 'past session')}. Next: backstory import`;
  const past = pastSessions > 0 ? found : 'Found no past sessions to import.';
  if (scope === 'local') return [past];
  return [
    past,
    'For teammates without backstory, the hooks do nothing.',
    'For a team: commit the hooks, and then everyone runs: backstory join',
  ];
}

function mcpLines({ file, command }: McpReport, dryRun: boolean): string[] {
  if (command) return [`To let the agent search and save, run: ${command}`];
  if (!file) return [];
  if (file.action === 'unchanged') return [`The MCP server is already in ${file.path}.`];
  return [`${dryRun ? 'Would register' : 'Registered'} the MCP server for you in ${file.path}.`];
}

/** A file with older hooks has a line of its own. */
function hookLines(
  { title, files }: AgentReport,
  updated: readonly string[],
  dryRun: boolean,
): string[] {
  return files
    .filter(({ path }) => !updated.includes(path))
    .map(({ path, action }) =>
      action === 'unchanged'
        ? `The hooks for ${title} are already in ${path}.`
        : `${dryRun ? 'Would register' : 'Registered'} hooks for ${title} in ${path}.`,
    );
}

function permissionLines({ name, files }: AgentReport, dryRun: boolean): string[] {
  const { allows } = adapterNamed(name).setup;
  if (!allows || files.every(({ action }) => action === 'unchanged')) return [];
  const did = dryRun ? 'Would allow' : 'Allowed';
  return [`${did} it to save draft lessons without asking: ${allows.join(', ')}.`];
}
