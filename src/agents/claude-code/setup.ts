import { join } from 'node:path';
import { asArray, asObject, asString, parseJson, type JsonObject } from '../../base/json.js';
import { readIfPresent } from '../../base/private-files.js';
import type { Origin } from '../../config/personal-setup.js';
import { hookCommands, serverCommand } from '../hook-command.js';
import {
  type AgentSetup,
  type Checkout,
  FORMER_SERVER,
  PROGRAM,
  type Scope,
  type SettingsEntry,
  type JsonPath,
  type SettingsFile,
} from '../hook-setup.js';
import { findHookGroups, personalServerEntry, serverEntry } from '../settings/common-shapes.js';
import { claudeHome, claudeStateFile } from './home.js';
import { AWAITED_TOOLS, GUARDED_TOOLS, SAVING_TOOL } from './moments.js';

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
const SAVING = [SAVING_TOOL, `Bash(${PROGRAM} learn add:*)`];
const ALLOWED = ['permissions', 'allow'];
const OFF_SWITCH = 'disableAllHooks';

export const setup: AgentSetup = {
  title: 'Claude Code',
  signs: { program: 'claude', inCheckout: ['.claude', 'CLAUDE.md'] },
  skipsSharedInSubdirectories: true,
  troubleshooting: 'Run "claude doctor": one invalid setting makes it ignore a whole file.',
  allows: SAVING,

  files: (scope, checkout) => [hooksFile(settingsPath(scope, checkout), 'project')],

  personal: {
    hooks: (origin) => hooksFile(join(claudeHome(), 'settings.json'), origin),
    mcp: (origin) => ({
      path: claudeStateFile(),
      allowsComments: false,
      ...personalServerEntry('mcpServers', origin, (each) => ({
        type: 'stdio',
        ...serverCommand(each),
      })),
    }),
  },

  mcp: {
    formerFile: ({ workTree }) => ({
      path: join(workTree, '.mcp.json'),
      allowsComments: false,
      ...serverEntry('mcpServers', FORMER_SERVER),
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

function hooksFile(path: string, origin: Origin): SettingsFile {
  return {
    path,
    allowsComments: false,
    entries: [
      ...EVENTS.flatMap((event) => entriesFor(event, origin)),
      ...SAVING.map((value) => ({ path: ALLOWED, as: 'item', value }) as const),
    ],
    findOurs: (settings) => [...findHookGroups(settings), ...findPermissions(settings)],
  };
}

/** A group without a matcher runs for every tool. */
function entriesFor(event: string, origin: Origin): SettingsEntry[] {
  const hook = {
    type: 'command',
    // Not the exec form, which fails where its program is missing. Copilot and Cursor run this too.
    command: hookCommands('claude-code', event, origin).anyShell,
    timeout: TIMEOUT_SECONDS,
    // It is shown in place of the command.
    statusMessage: 'Backstory',
  };
  const entry = (value: JsonObject): SettingsEntry => ({
    path: ['hooks', event],
    as: 'item',
    value,
  });
  switch (event) {
    case 'PreToolUse':
      return [entry({ matcher: GUARDED_TOOLS.join('|'), hooks: [hook] })];
    case 'PostToolUse':
      return [
        entry({ matcher: AWAITED_TOOLS.join('|'), hooks: [hook] }),
        entry({ matcher: anyToolBut(AWAITED_TOOLS), hooks: [{ ...hook, async: true }] }),
      ];
    default:
      return [entry({ hooks: [hook] })];
  }
}

function anyToolBut(tools: readonly string[]): string {
  return `^${tools.map((tool) => `(?!${tool}$)`).join('')}.*`;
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
