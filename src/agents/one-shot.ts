/** How an agent's CLI is made to answer one prompt, with no tool, hook or MCP server. */

export interface Invocation {
  args: string[];
  env?: Record<string, string>;
  /** Settings to put in the otherwise empty folder that it runs in. */
  files?: Record<string, object>;
}

export interface AgentCli {
  name: string;
  /** `run` starts the same program in that folder, and gives what it printed. */
  invocation(run: (args: string[]) => Promise<string>): Invocation | Promise<Invocation>;
  /** The model's words, or the CLI's complaint, in what it printed. */
  read(printed: string): { reply?: string; problem?: string };
}

export const ROLE = 'You analyse records of coding sessions, and answer with one JSON object.';
