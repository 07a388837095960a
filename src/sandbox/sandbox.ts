import type { Exporter } from '../agents/foreign/sandbox-home.js';
import type { PullTarget } from '../config/schema.js';
import type { RunGit } from '../git/foreign-checkout.js';

export type Content = AsyncIterable<Buffer> | Iterable<string>;

export interface SandboxFile {
  /** From the folder that was asked for. Empty for that folder itself. */
  path: string;
  modified?: Date;
  /** Undefined for a link or a special file. It can be read until the next file is asked for. */
  open?: () => Content;
}

export interface OpenCheckout {
  run: RunGit;
  /** How many hook payloads wait in its spool. */
  waiting: number;
  /** Set where only its git directory could be had. */
  whyNoWorkTree?: string;
  close(): Promise<void> | void;
}

/** A folder of the sandbox that is one of this machine's. */
export interface Mount {
  path: string;
  source: string;
}

/** Paths are the sandbox's own. */
export interface Sandbox {
  /** What the engine says of it, for the provenance. */
  details: Record<string, string | undefined>;
  homes: string[];
  mounts: Mount[];
  /** All below a folder of a home, if that exists. */
  files(home: string, folder: string): AsyncIterable<SandboxFile> | Iterable<SandboxFile>;
  /** The roots of its checkouts. Sessions ran in `directories`. */
  checkouts(directories: readonly string[]): Promise<string[]> | string[];
  openCheckout(root: string): Promise<OpenCheckout>;
  /** The sessions of an agent that keeps them among its logins, a file each. */
  exports(
    exporter: Exporter,
    checkouts: readonly string[],
  ): AsyncIterable<SandboxFile> | Iterable<SandboxFile>;
}

export interface ListedSandbox extends PullTarget {
  state: string;
  /** Its image, or its agent. */
  runs: string;
  workspaces: string[];
}
