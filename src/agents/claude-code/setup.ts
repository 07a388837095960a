import { join } from 'node:path';
import { asObject, parseJson } from '../../base/json.js';
import { readIfPresent } from '../../base/private-files.js';
import {
  hookCommand,
  MCP_SERVER,
  PROGRAM,
  type AgentSetup,
  type Checkout,
  type Scope,
  type SettingsEntry,
} from '../hook-setup.js';
import { findHookGroups, serverEntry } from '../settings/common-shapes.js';
import { claudeHome } from './home.js';
import { SHELL_TOOL, WRITING_TOOLS } from './moments.js';

/** Older versions reject a whole file that names an event they lack, so newer ones are left out. */
const EVENTS = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'SubagentStart',
  'SubagentStop',
  'PreCompact',
  'Stop',
  'SessionEnd',
];

/** Without a timeout, SessionEnd is cancelled after about 1.5 seconds. */
const TIMEOUT_SECONDS = 10;
const OFF_SWITCH = 'disableAllHooks';

export const setup: AgentSetup = {
  title: 'Claude Code',
  signs: { program: 'claude', inCheckout: ['.claude', 'CLAUDE.md'] },
  skipsSharedInSubdirectories: true,
  troubleshooting: 'Run "claude doctor": one invalid setting makes it ignore a whole file.',

  files: (scope, checkout) => [
    {
      path: settingsPath(scope, checkout),
      allowsComments: false,
      entries: EVENTS.map(entryFor),
      findOurs: findHookGroups,
    },
  ],

  mcp: {
    file: ({ workTree }) => ({
      path: join(workTree, '.mcp.json'),
      allowsComments: false,
      ...serverEntry('mcpServers', MCP_SERVER),
    }),
    command: `claude mcp add ${PROGRAM} -- ${PROGRAM} mcp`,
  },

  switchedOff(checkout) {
    // The local file has the last word. The shared one cannot undo the user's own choice.
    const local = settingsPath('local', checkout);
    const deciding =
      offSwitchIn(local) === undefined
        ? [settingsPath('shared', checkout), join(claudeHome(), 'settings.json')]
        : [local];
    const path = deciding.find((each) => offSwitchIn(each) === true);
    return path === undefined ? undefined : { path, setting: OFF_SWITCH };
  },
};

/** The main checkout's local file is read in every worktree and subdirectory. */
export function settingsPath(scope: Scope, { workTree, mainWorkTree }: Checkout): string {
  return scope === 'local'
    ? join(mainWorkTree, '.claude', 'settings.local.json')
    : join(workTree, '.claude', 'settings.json');
}

/** A group without a matcher runs for every tool. */
function entryFor(event: string): SettingsEntry {
  const command = hookCommand('claude-code', event);
  const guarded = event === 'PreToolUse' && { matcher: [SHELL_TOOL, ...WRITING_TOOLS].join('|') };
  const value = { ...guarded, hooks: [{ type: 'command', command, timeout: TIMEOUT_SECONDS }] };
  return { path: ['hooks', event], as: 'item', value };
}

function offSwitchIn(path: string): unknown {
  return asObject(parseJson(readIfPresent(path)?.trim() ?? ''))[OFF_SWITCH];
}
