/** How an agent is made to call backstory. An agent describes; `settings/` does the editing. */
import type { JsonObject } from '../base/json.js';
import { DEFAULT_AGENT } from './hook-registry.js';

/** `shared` settings are committed for the team; `local` ones stay in this clone. */
export const SCOPES = ['shared', 'local'] as const;
export type Scope = (typeof SCOPES)[number];

export type JsonPath = readonly (string | number)[];

export interface Checkout {
  workTree: string;
  /** The checkout that linked worktrees were added to, or `workTree` if there is none. */
  mainWorkTree: string;
}

/** Something that we put in a settings file. */
export interface SettingsEntry {
  /** The names that lead to it, or to its list. */
  path: readonly string[];
  /** An `item` joins the list at `path`. A `property` is the value there, and a `default` yields to one. */
  as: 'item' | 'property' | 'default';
  value: JsonObject | number | string;
}

export interface JsonSettingsFile {
  path: string;
  /** Whether the agent reads a file that has comments or trailing commas. */
  allowsComments: boolean;
  entries: readonly SettingsEntry[];
  /** Where the file holds entries of ours, whichever version wrote them, in the file's order. */
  findOurs(settings: JsonObject): JsonPath[];
}

/** A file in another format. `name` is for messages, and undefined stands for "no file". */
export interface TextSettingsFile {
  path: string;
  adding(text: string | undefined, name: string): string;
  /** The same text when it holds nothing of ours. */
  removing(text: string, name: string): string | undefined;
}

export type SettingsFile = JsonSettingsFile | TextSettingsFile;

/** What keeps registered hooks from running. */
export interface Obstacle {
  message: string;
  fix: string;
}

export interface SwitchedOff {
  path: string;
  setting: string;
}

export interface AgentSetup {
  /** The name that people know it by. */
  title: string;
  /** With these, or with its home folder, the agent counts as being in use. */
  signs: { program: string; inCheckout: readonly string[] };
  /** True when a session that starts in a subdirectory reads the local settings alone, if any. */
  skipsSharedInSubdirectories: boolean;
  /** What else can keep its hooks from running, as a step to take. */
  troubleshooting: string;
  /** For an agent that has no hooks: how to import its sessions. */
  importOnly?: string;
  /** An agent with no local settings gives the shared file, which git is then told to ignore. */
  files(scope: Scope, checkout: Checkout): SettingsFile[];
  /** How it is told of the MCP server: in a committed file, or by a command that the user runs. */
  mcp?: { file(checkout: Checkout): SettingsFile; command?: string };
  /** The setting that keeps every hook from running, if there is one. */
  switchedOff?(checkout: Checkout): SwitchedOff | undefined;
  /** For an agent that runs a project's hooks only once the user has approved them. */
  trust?: {
    step: string;
    /** Undefined when they are approved. */
    missing(checkout: Checkout): Obstacle | undefined | Promise<Obstacle | undefined>;
  };
}

export const PROGRAM = 'backstory';
export const MCP_SERVER = { command: PROGRAM, args: ['mcp'] };

/**
 * It always exits 0, so it can never block the agent. Where the program is missing it reads the
 * payload all the same, so that the agent does not write to a closed pipe.
 */
export function hookCommand(agent: string, event: string): string {
  const call = `${PROGRAM} log ${event}${agent === DEFAULT_AGENT ? '' : ` --agent ${agent}`}`;
  return `command -v ${PROGRAM} >/dev/null 2>&1 && ${call} || cat >/dev/null`;
}

const OUR_COMMAND = new RegExp(
  [
    String.raw`^(command -v (git-)?backstory >/dev/null( 2>&1)? && )?`,
    String.raw`(git[- ])?backstory log [\w.-]+( --agent[ =][\w-]+)?`,
    String.raw`( \|\| (cat >/dev/null|true))?$`,
  ].join(''),
);

/** A command that does anything besides calling the hook entry is the user's own. */
export function isHookCommand(command: unknown): boolean {
  return typeof command === 'string' && OUR_COMMAND.test(command.trim());
}
