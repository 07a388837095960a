import { dirname, join, sep } from 'node:path';
import { asObject } from '../../base/json.js';
import type { Origin } from '../../config/personal-setup.js';
import { hookCommands, serverCommand } from '../hook-command.js';
import {
  FORMER_SERVER,
  PROGRAM,
  type AgentSetup,
  type Checkout,
  type Obstacle,
  type SettingsEntry,
  type SettingsFile,
} from '../hook-setup.js';
import { findHookGroups, personalServerEntry, serverEntry } from '../settings/common-shapes.js';
import { foldedOn } from '../settings/folder-names.js';
import { readSettings } from '../settings/read-settings.js';
import { PHASES, SHELL_TOOL, WRITING_TOOLS } from './hook-protocol.js';
import { geminiHome } from './transcript-files.js';

const TIMEOUT_MS = 10_000;
const TRUST_STEP =
  'Start gemini here and trust the folder, or for headless runs set GEMINI_CLI_TRUST_WORKSPACE=true.';

export const setup: AgentSetup = {
  title: 'Gemini CLI',
  signs: { program: 'gemini', inCheckout: ['.gemini', 'GEMINI.md'] },
  skipsSharedInSubdirectories: true,
  troubleshooting: 'Gemini CLI runs no project hooks with --skip-trust.',

  files: (_scope, checkout) => [hooksFile(settingsPath(checkout), 'project')],

  personal: {
    hooks: (origin) => hooksFile(userSettings(), origin),
    mcp: (origin) => ({
      path: userSettings(),
      allowsComments: true,
      ...personalServerEntry('mcpServers', origin, (each) => serverCommand(each)),
    }),
  },

  mcp: {
    formerFile: (checkout) => ({
      path: settingsPath(checkout),
      allowsComments: true,
      ...serverEntry('mcpServers', FORMER_SERVER),
    }),
    command: `gemini mcp add ${PROGRAM} ${PROGRAM} mcp`,
  },

  switchedOff(checkout) {
    const isEnabled = (path: string) => asObject(readSettings(path).hooksConfig).enabled;
    const path = [settingsPath(checkout), userSettings()].find(
      (each) => isEnabled(each) !== undefined,
    );
    return path && isEnabled(path) === false ? { path, setting: 'hooksConfig.enabled' } : undefined;
  },

  trust: {
    step: TRUST_STEP,
    missing: missingTrust,
    personal: {
      step: 'Trust each folder when gemini asks.',
      missing: (checkout) => checkout && missingTrust(checkout),
    },
  },
};

function missingTrust({ workTree }: Checkout): Obstacle | undefined {
  if (isTrusted(workTree)) return undefined;
  return {
    message: 'Gemini CLI does not trust this folder, so it runs no hooks.',
    fix: TRUST_STEP,
  };
}

function settingsPath({ workTree }: Checkout): string {
  return join(workTree, '.gemini', 'settings.json');
}

function userSettings(): string {
  return join(geminiHome(), 'settings.json');
}

function hooksFile(path: string, origin: Origin): SettingsFile {
  const entries = [...PHASES.keys()].map((event) => entryFor(event, origin));
  return { path, allowsComments: true, entries, findOurs: findHookGroups };
}

function entryFor(event: string, origin: Origin): SettingsEntry {
  const command = hookCommands('gemini-cli', event, origin).anyShell;
  const hooks = [{ type: 'command', name: PROGRAM, command, timeout: TIMEOUT_MS }];
  const guarded = event === 'BeforeTool' && { matcher: [SHELL_TOOL, ...WRITING_TOOLS].join('|') };
  return { path: ['hooks', event], as: 'item', value: { ...guarded, hooks } };
}

/** Of the rules that cover the folder, the longest decides. */
function isTrusted(folder: string): boolean {
  const { enabled } = asObject(asObject(readSettings(userSettings()).security).folderTrust);
  if (enabled === false || process.env.GEMINI_CLI_TRUST_WORKSPACE === 'true') return true;
  const folded = (path: string) => foldedOn(['win32', 'darwin'], join(path, sep));
  const [deciding] = Object.entries(readSettings(join(geminiHome(), 'trustedFolders.json')))
    .filter(([path, level]) => {
      const covered = level === 'TRUST_PARENT' ? dirname(path) : path;
      return folded(folder).startsWith(folded(covered));
    })
    .sort(([a], [b]) => b.length - a.length);
  return deciding !== undefined && deciding[1] !== 'DO_NOT_TRUST';
}
