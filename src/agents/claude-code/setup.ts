import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { readIfPresent } from '../../git/private-files.js';
import { asArray, asObject, parseJson, type JsonObject } from '../../model/json.js';
import { hookCommand, isHookCommand, PROGRAM } from '../hook-setup.js';
import type { AgentSetup, Checkout, JsonPath, Scope, SettingsEntry } from '../hook-setup.js';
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

const MCP_SERVER = { command: PROGRAM, args: ['mcp'] };
const MCP_PATH = ['mcpServers', PROGRAM];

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
      findOurs,
    },
  ],

  mcp: {
    file: ({ workTree }) => ({
      path: join(workTree, '.mcp.json'),
      allowsComments: false,
      entries: [{ path: MCP_PATH, as: 'property', value: MCP_SERVER }],
      findOurs: findOurServer,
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
function settingsPath(scope: Scope, { workTree, mainWorkTree }: Checkout): string {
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

/** Whole groups, or single hooks where a group also holds some of the user's. */
function findOurs(settings: JsonObject): JsonPath[] {
  return Object.entries(asObject(settings.hooks)).flatMap(([event, groups]) =>
    asArray(groups).flatMap((group, position) => {
      const groupPath = ['hooks', event, position];
      const hooks = asArray(asObject(group).hooks);
      const ours = [...hooks.keys()].filter((at) => isHookCommand(asObject(hooks[at]).command));
      if (ours.length > 0 && ours.length === hooks.length) return [groupPath];
      return ours.map((at) => [...groupPath, 'hooks', at]);
    }),
  );
}

/** An entry that was changed in any way is the user's own. */
function findOurServer(settings: JsonObject): JsonPath[] {
  const server = structuredClone(asObject(settings.mcpServers)[PROGRAM]);
  return isDeepStrictEqual(server, MCP_SERVER) ? [MCP_PATH] : [];
}

function offSwitchIn(path: string): unknown {
  return asObject(parseJson(readIfPresent(path)?.trim() ?? ''))[OFF_SWITCH];
}
