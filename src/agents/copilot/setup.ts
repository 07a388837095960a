import { existsSync } from 'node:fs';
import { join, sep } from 'node:path';
import { asArray, asString } from '../../base/json.js';
import type { Origin } from '../../config/personal-setup.js';
import { hookCommands, serverCommand } from '../hook-command.js';
import {
  FORMER_SERVER,
  PROGRAM,
  type AgentSetup,
  type Checkout,
  type SettingsEntry,
  type SettingsFile,
} from '../hook-setup.js';
import {
  findListedHooks,
  HOOKS_VERSION,
  personalServerEntry,
  serverEntry,
} from '../settings/common-shapes.js';
import { foldedOn } from '../settings/folder-names.js';
import { readSettings } from '../settings/read-settings.js';
import { COPILOT_HOOKS, copilotHome, personalHooksPath } from './home.js';
import { PHASES } from './hook-protocol.js';

const TIMEOUT_SECONDS = 10;
const OFF_SWITCH = 'disableAllHooks';
const TRUST_STEP =
  'Start copilot here and trust the folder for future sessions, or for headless runs pass --trust-folder.';

export const setup: AgentSetup = {
  title: 'GitHub Copilot CLI',
  signs: { program: 'copilot', inCheckout: [COPILOT_HOOKS, '.github/copilot'] },
  skipsSharedInSubdirectories: false,
  troubleshooting:
    'Copilot runs no hooks in a folder that it does not trust, even with --allow-all-tools.',

  files: (_scope, { workTree }) => [hooksFile(join(workTree, COPILOT_HOOKS), 'project')],

  personal: {
    hooks: (origin) => hooksFile(personalHooksPath(), origin),
    mcp: (origin) => ({
      path: join(copilotHome(), 'mcp-config.json'),
      allowsComments: false,
      ...personalServerEntry('mcpServers', origin, (each) => ({
        type: 'local',
        ...serverCommand(each),
        tools: ['*'],
      })),
    }),
  },

  mcp: {
    formerFile: (checkout) => ({
      path: mcpPath(checkout),
      allowsComments: false,
      ...serverEntry('mcpServers', FORMER_SERVER),
    }),
    command: `copilot mcp add ${PROGRAM} -- ${PROGRAM} mcp`,
  },

  switchedOff({ workTree }) {
    const ofProject = ['settings.local.json', 'settings.json'].map((name) =>
      join(workTree, '.github', 'copilot', name),
    );
    const isOff = (path: string) => readSettings(path)[OFF_SWITCH];
    const path = [...ofProject, ...userFiles()].find((each) => isOff(each) !== undefined);
    return path && isOff(path) === true ? { path, setting: OFF_SWITCH } : undefined;
  },

  trust: {
    step: TRUST_STEP,
    missing({ workTree }) {
      if (isTrusted(workTree)) return undefined;
      return {
        message: 'Copilot does not trust this folder, so it runs no hooks.',
        fix: TRUST_STEP,
      };
    },
  },
};

/** Copilot reads only the first of the two that exists. */
function mcpPath({ workTree }: Checkout): string {
  const usual = join(workTree, '.mcp.json');
  return [usual, join(workTree, '.github', 'mcp.json')].find(existsSync) ?? usual;
}

function hooksFile(path: string, origin: Origin): SettingsFile {
  const entries = [HOOKS_VERSION, ...[...PHASES.keys()].map((event) => entryFor(event, origin))];
  return { path, allowsComments: false, entries, findOurs: findListedHooks };
}

function entryFor(event: string, origin: Origin): SettingsEntry {
  const { sh: bash, powerShell: powershell } = hookCommands('copilot', event, origin);
  const value = { type: 'command', bash, powershell, timeoutSec: TIMEOUT_SECONDS };
  return { path: ['hooks', event], as: 'item', value };
}

function userFiles(): string[] {
  return ['settings.json', 'config.json'].map((name) => join(copilotHome(), name));
}

function isTrusted(folder: string): boolean {
  if (process.env.COPILOT_ALLOW_ALL === 'true') return true;
  const folded = (path: string) => foldedOn(['win32'], join(path, sep));
  return userFiles()
    .map(readSettings)
    .flatMap((settings) => asArray(settings.trustedFolders ?? settings.trusted_folders))
    .flatMap((trusted) => asString(trusted) ?? [])
    .some((trusted) => folded(folder).startsWith(folded(trusted)));
}
