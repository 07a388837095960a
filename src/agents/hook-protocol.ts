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
  /** The agent does not wait for this hook, so its next command may have begun. */
  mayBeLate?: boolean;
}

/** An occasion for the memory to speak. Files are named as the agent names them. */
export type Moment =
  /** A context begins. Unless it is fresh, it still holds what it was told. A compaction is midway. */
  | { kind: 'start'; isFresh: boolean; isMidway?: boolean }
  /** With `mayOpen`, the first prompt also gets what a start would. */
  | { kind: 'prompt'; text: string; mayOpen?: boolean }
  /** With `warnsLater`, only a denial can be given now, and warnings follow for what it `did`. */
  | ({ kind: 'before-tool'; warnsLater?: boolean } & ToolAction)
  /** `failure` is the output of a command that failed, or may have. With `maySave`, it may have saved a lesson. */
  | { kind: 'after-tool'; files: string[]; failure?: string; did?: ToolAction; maySave?: boolean };

export interface ToolAction {
  command?: string;
  /** `powershell` where that is what runs the command. */
  shell?: string;
  reads?: string[];
  writes: string[];
  /** The text that it writes. */
  content?: string;
}

/** Text for the model, or the reason why a tool may not run. `notice` is for the person alone. */
export type HookAnswer = ({ context: string } | { denial: string }) & { notice?: string };

/** How the person has lately stepped in, where no hook tells of it. */
export interface Intervention {
  /** The id of the last call that they refused with words of their own. */
  refusal?: string;
  /** The last thing that they did was to stop the agent. */
  hasStopped: boolean;
}

/** Whether the person may just have sat down with the agent. */
export function opensSitting(moment: Moment): boolean {
  return moment.kind === 'start'
    ? !moment.isMidway
    : moment.kind === 'prompt' && moment.mayOpen === true;
}

/** Whether a call is of the MCP server's `save`, or of `learn add`. */
export function maySaveLesson(tool: string, command: string | undefined): boolean {
  return /backstory.*save$/.test(tool) || (command?.includes('learn add') ?? false);
}

/** An agent that runs another's hooks. */
export interface Borrower {
  agent: string;
  /** The borrowed hooks stand in for its own until one of these files has those. Without them they never do. */
  ownHooks?: { inProject: string; personal: string };
}

/** The little that the hook entry must know of an agent. It is loaded on every tool call. */
export interface HookProtocol {
  /** Who is calling, if it is not the agent that the hook was registered with. */
  borrower?(payload: JsonObject, env: NodeJS.ProcessEnv): Borrower | undefined;
  describe(event: string, payload: JsonObject, env: NodeJS.ProcessEnv): HookCall;
  momentOf(event: string, payload: JsonObject): Moment | undefined;
  interventionIn?(transcriptPath: string): Intervention;
  /**
   * What the hook prints to answer a prompt itself, so that it never reaches the model. An agent that
   * cannot do that is given no `notice` of a lesson either.
   */
  answerPrompt?(words: string): string;
  /** Whether the person sees an answer's `notice`. */
  showsNotices?: boolean;
  /** What the hook prints. */
  replyWith(event: string, answer: HookAnswer): string;
}
