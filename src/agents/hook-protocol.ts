import type { JsonObject } from '../base/json.js';

/** Where in a session a hook fires. A turn runs from `prompt` to `stop`. */
export type HookPhase = 'start' | 'prompt' | 'work' | 'stop' | 'ignored';

export interface HookCall {
  /** In the agent's own spelling. Undefined when neither the command nor the payload names one. */
  event: string | undefined;
  sessionId: string | undefined;
  phase: HookPhase;
  endsSession: boolean;
  /** The session begins with a copy of another one's turns. */
  startsFork?: boolean;
  /** Where to look for the repository, best guess first. */
  directories: (string | undefined)[];
  cwd: string | undefined;
  transcriptPath: string | undefined;
  /** The sub-agent that the hook fires in, which has a context of its own. */
  subagent: string | undefined;
  /** `sessionId` is that of another sub-agent, so nothing may be recorded under it. */
  isNested?: boolean;
}

/** An occasion for the memory to speak. Files are named as the agent names them. */
export type Moment =
  /** A context begins. Unless it is fresh, it still holds what it was told before. */
  | { kind: 'start'; isFresh: boolean }
  /** With `mayOpen`, the first prompt also gets what a start would. */
  | { kind: 'prompt'; text: string; mayOpen?: boolean }
  /** With `warnsLater`, only a denial can be given now, and warnings follow for what it `did`. */
  | ({ kind: 'before-tool'; warnsLater?: boolean } & ToolAction)
  /** `failure` is the output of a command that failed, or may have. */
  | { kind: 'after-tool'; files: string[]; failure?: string; did?: ToolAction };

export interface ToolAction {
  command?: string;
  writes: string[];
}

/** Text for the model, or the reason why a tool may not run. */
export type HookAnswer = { context: string } | { denial: string };

/** An agent that runs another's hooks. */
export interface Borrower {
  agent: string;
  /** The borrowed hooks stand in for its own until this file has those. Without it they never do. */
  ownHooks?: string;
}

/** The little that the hook entry must know of an agent. It is loaded on every tool call. */
export interface HookProtocol {
  /** Who is calling, if it is not the agent that the hook was registered with. */
  borrower?(payload: JsonObject, env: NodeJS.ProcessEnv): Borrower | undefined;
  describe(event: string, payload: JsonObject, env: NodeJS.ProcessEnv): HookCall;
  momentOf(event: string, payload: JsonObject): Moment | undefined;
  /** What the hook prints. */
  replyWith(event: string, answer: HookAnswer): string;
}
