/** How an agent is made to call backstory. An agent describes; `settings/` does the editing. */
import type { JsonObject } from '../base/json.js';
import type { Part, PersonalOrigin } from '../config/personal-setup.js';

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
  /** The permission rules that come with the hooks. */
  allows?: readonly string[];
  /** For an agent that has no hooks: how to import its sessions. */
  importOnly?: string;
  /** An agent with no local settings gives the shared file, which git is then told to ignore. */
  files(scope: Scope, checkout: Checkout): SettingsFile[];
  /** Where the person's own settings, for all repositories, take the hooks and the MCP server. */
  personal?: Record<Part, (origin: PersonalOrigin) => SettingsFile>;
  mcp?: {
    /** Where older versions committed the server, which failed for teammates without Backstory. */
    formerFile(checkout: Checkout): SettingsFile;
    /** How the user registers it by hand. */
    command?: string;
  };
  /** The setting that keeps every hook from running, if there is one. */
  switchedOff?(checkout: Checkout): SwitchedOff | undefined;
  /** For an agent that runs a project's hooks only once the user has approved them. */
  trust?: {
    step: string;
    /** Undefined when they are approved. */
    missing(checkout: Checkout): Obstacle | undefined;
    /** For an agent that asks about personal hooks too. Without a checkout, about the hooks alone. */
    personal?: { step: string; missing(checkout?: Checkout): Obstacle | undefined };
    /** Whether each person must approve a hook again once it has changed. */
    endsWithChange?: boolean;
  };
}

export const PROGRAM = 'backstory';
export const FORMER_SERVER = { command: PROGRAM, args: ['mcp'] };
