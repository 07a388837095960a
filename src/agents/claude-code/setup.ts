import { join } from 'node:path';
import { asArray, asObject, asString, parseJson, type JsonObject } from '../../base/json.js';
import { readIfPresent } from '../../base/private-files.js';
import {
  type AgentSetup,
  type Checkout,
  hookCommand,
  MCP_SERVER,
  PROGRAM,
  type Scope,
  type SettingsEntry,
  type JsonPath,
} from '../hook-setup.js';
import { findHookGroups, serverEntry } from '../settings/common-shapes.js';
import { claudeHome } from './home.js';
import { READING_TOOL, SHELL_TOOL, WRITING_TOOLS } from './moments.js';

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
/** An agent's lesson is only ever a draft, so saving one is not worth a question each time. */
const SAVING = [`mcp__${PROGRAM}__save`, `Bash(${PROGRAM} learn add:*)`];
const ALLOWED = ['permissions', 'allow'];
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
      entries: [
        ...EVENTS.map(entryFor),
        ...SAVING.map((value) => ({ path: ALLOWED, as: 'item', value }) as const),
      ],
      findOurs: (settings) => [...findHookGroups(settings), ...findPermissions(settings)],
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
  const guarded = event === 'PreToolUse' && {
    matcher: [SHELL_TOOL, READING_TOOL, ...WRITING_TOOLS].join('|'),
  };
  const value = { ...guarded, hooks: [{ type: 'command', command, timeout: TIMEOUT_SECONDS }] };
  return { path: ['hooks', event], as: 'item', value };
}

/** Without our hooks beside them, the same rules are the user's own. */
function findPermissions(settings: JsonObject): JsonPath[] {
  if (findHookGroups(settings).length === 0) return [];
  const rules = asArray(asObject(settings.permissions).allow);
  return [...rules.keys()]
    .filter((at) => SAVING.includes(asString(rules[at]) ?? ''))
    .map((at) => [...ALLOWED, at]);
}

function offSwitchIn(path: string): unknown {
  return asObject(parseJson(readIfPresent(path)?.trim() ?? ''))[OFF_SWITCH];
}
