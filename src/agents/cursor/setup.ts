import { join } from 'node:path';
import type { Origin } from '../../config/personal-setup.js';
import { hookCommands, serverCommand } from '../hook-command.js';
import {
  FORMER_SERVER,
  type AgentSetup,
  type SettingsEntry,
  type SettingsFile,
} from '../hook-setup.js';
import {
  findListedHooks,
  HOOKS_VERSION,
  personalServerEntry,
  serverEntry,
} from '../settings/common-shapes.js';
import { PHASES } from './hook-protocol.js';
import { cursorHome } from './transcripts.js';

const TIMEOUT_SECONDS = 10;

export const setup: AgentSetup = {
  title: 'Cursor',
  signs: { program: 'cursor-agent', inCheckout: ['.cursor', '.cursorrules'] },
  skipsSharedInSubdirectories: false,
  troubleshooting: "Cursor runs a project's hooks only in a trusted workspace.",

  files: (_scope, { workTree }) => [hooksFile(join(workTree, '.cursor'), 'project')],

  personal: {
    hooks: (origin) => hooksFile(cursorHome(), origin),
    mcp: (origin) => ({
      path: join(cursorHome(), 'mcp.json'),
      allowsComments: false,
      // The editor does not start a personal server in the project.
      ...personalServerEntry('mcpServers', origin, (each) =>
        serverCommand(each, '-C', '${workspaceFolder}'),
      ),
    }),
  },

  mcp: {
    formerFile: ({ workTree }) => ({
      path: join(workTree, '.cursor', 'mcp.json'),
      allowsComments: false,
      ...serverEntry('mcpServers', FORMER_SERVER),
    }),
  },
};

function hooksFile(folder: string, origin: Origin): SettingsFile {
  const entries = [HOOKS_VERSION, ...[...PHASES.keys()].map((event) => entryFor(event, origin))];
  return {
    path: join(folder, 'hooks.json'),
    allowsComments: false,
    entries,
    findOurs: findListedHooks,
  };
}

/** Without `failClosed`, a hook that prints nothing blocks nothing. */
function entryFor(event: string, origin: Origin): SettingsEntry {
  const command = hookCommands('cursor', event, origin).anyShell;
  return { path: ['hooks', event], as: 'item', value: { command, timeout: TIMEOUT_SECONDS } };
}
