import { join } from 'node:path';
import { asObject } from '../../base/json.js';
import type { Origin } from '../../config/personal-setup.js';
import { hookCommands } from '../hook-command.js';
import {
  type SettingsFile,
  PROGRAM,
  type AgentSetup,
  type Checkout,
  type SettingsEntry,
} from '../hook-setup.js';
import { findHookGroups } from '../settings/common-shapes.js';
import { mcpFile, readConfig, userConfig } from './config-file.js';
import { PATCH_TOOL, PHASES, SHELL_TOOL } from './hook-protocol.js';
import { hooksPath, personalHooksPath, trust } from './trust.js';

/** In tokens. Beyond its default of 2,500, Codex cuts the middle out of what a hook says. */
const SPEAKING = { timeout: 10, additionalContextLimit: 8000 };
const SILENT = { timeout: 10 };
/** Codex allows these no more, and warns of a file that asks for it. */
const HURRIED = { timeout: 3 };

/** Any change here, even of a timeout, makes every user trust the hooks again. */
const LIMITS = new Map([
  ['SubagentStop', SILENT],
  ['Stop', SILENT],
  ['Interrupt', HURRIED],
  ['SessionEnd', HURRIED],
]);

export const setup: AgentSetup = {
  title: 'Codex',
  signs: { program: 'codex', inCheckout: ['.codex'] },
  skipsSharedInSubdirectories: false,
  troubleshooting:
    "Codex's hooks get the PATH and variables of the terminal that first started it. To use this one's: codex --no-daemon",

  files: (_scope, checkout) => [hooksFile(hooksPath(checkout), 'project')],

  personal: {
    hooks: (origin) => hooksFile(personalHooksPath(), origin),
    mcp: (origin) => mcpFile(userConfig(), origin),
  },

  mcp: {
    formerFile: (checkout) => mcpFile(projectConfig(checkout), 'joined'),
    command: `codex mcp add ${PROGRAM} -- ${PROGRAM} mcp`,
  },

  switchedOff(checkout) {
    const isOn = (path: string) => asObject(readConfig(path).features).hooks;
    const path = [projectConfig(checkout), userConfig()].find((each) => isOn(each) !== undefined);
    return path && isOn(path) === false ? { path, setting: 'features.hooks' } : undefined;
  },

  trust,
};

function projectConfig({ workTree }: Checkout): string {
  return join(workTree, '.codex', 'config.toml');
}

function hooksFile(path: string, origin: Origin): SettingsFile {
  const entries = [...PHASES.keys()].map((event) => entryFor(event, origin));
  return { path, allowsComments: false, entries, findOurs: findHookGroups };
}

/** On Windows, Codex uses the session's shell, which is PowerShell or cmd. */
function entryFor(event: string, origin: Origin): SettingsEntry {
  const { sh: command, windows: commandWindows } = hookCommands('codex', event, origin);
  const hooks = [{ type: 'command', command, commandWindows, ...(LIMITS.get(event) ?? SPEAKING) }];
  const guarded = event === 'PreToolUse' && { matcher: `${SHELL_TOOL}|${PATCH_TOOL}` };
  return { path: ['hooks', event], as: 'item', value: { ...guarded, hooks } };
}
