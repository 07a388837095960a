import * as z from 'zod/mini';

export const COMMAND_KINDS = ['test', 'build', 'lint', 'git', 'install', 'other'] as const;
export const MEMORY_TRIGGERS = ['start', 'prompt', 'file', 'error', 'warning', 'denial'] as const;
export type CommandKind = (typeof COMMAND_KINDS)[number];

const optionalText = z.optional(z.string());
const count = z.int().check(z.nonnegative());
const verdict = z.optional(z.enum(['passed', 'failed']));

/** Always `Date#toISOString`, so that times compare as strings. */
export const timeSchema = z.iso.datetime({ precision: 3 });

const common = {
  /** From the agent's own record id, so every reader of that record arrives at the same id. */
  id: z.string(),
  at: timeSchema,
  /** The sub-agent that did this; absent on the main thread. */
  subagent: optionalText,
  /** Taken from a hook payload, because no transcript held it at the time. */
  hook: optionalFlag(),
  /** The person took its turn back. Never stored: it is worked out when the session is read. */
  rewound: optionalFlag(),
};

function optionalFlag() {
  return z.optional(z.boolean());
}

const anyEvent = () =>
  z.discriminatedUnion('kind', [
    /** Words that a person typed. */
    z.object({
      ...common,
      kind: z.literal('prompt'),
      /** Empty for a slash command without arguments. */
      text: z.string(),
      /** How it was said during a turn. Absent for a prompt that opens a turn. */
      via: z.optional(z.enum(['refusal', 'queued', 'answer'])),
      /** The slash command, such as `/review`, whose arguments `text` holds. */
      command: optionalText,
    }),
    /** A plan that the agent wrote and a person approved. */
    z.object({
      ...common,
      kind: z.literal('plan'),
      text: z.string(),
      opensTurn: optionalFlag(),
      /** It is instead the task that this other agent gave. */
      from: optionalText,
    }),
    z.object({ ...common, kind: z.literal('reply'), text: z.string() }),
    /** `path` is absent for a file outside the repository. */
    z.object({ ...common, kind: z.literal('read'), tool: z.string(), path: optionalText }),
    /** A change that took effect in the repository. A failed edit is a `tool` event. */
    z.object({
      ...common,
      kind: z.literal('edit'),
      /** Absent when a shell command made the change; that command is an event of its own. */
      tool: optionalText,
      path: z.string(),
      op: z.enum(['edit', 'write', 'delete']),
      added: count,
      removed: count,
      /** Unified-diff hunks, without file headers. */
      patch: optionalText,
      /** Why the patch is missing or cut short. */
      withheld: z.optional(z.enum(['ignored', 'secret', 'size', 'config'])),
    }),
    z.object({
      ...common,
      kind: z.literal('command'),
      /** Absent when the person ran it, in the agent's shell mode. */
      tool: optionalText,
      command: z.string(),
      /** `powershell` where the agent's shell is that, and `tool` does not say so. */
      shell: optionalText,
      kinds: z.array(z.enum(COMMAND_KINDS)),
      /** Null when unknown: interrupted, sent to the background, or not reported. */
      exit: z.nullable(z.int()),
      /** True also when a pipe hid the exit status; not for a search that found nothing. */
      failed: z.boolean(),
      /** A check that is in `kinds` but has no verdict here has an unknown result. */
      verdicts: z.optional(z.object({ test: verdict, build: verdict, lint: verdict })),
      /** The checks that its tasks made, where their names did not tell: `{"npm verify": ["test"]}`. */
      tasks: z.optional(z.record(z.string(), z.array(z.enum(['test', 'build', 'lint'])))),
      /** Only a test runner's summary, in the whole output, showed it to be a test run. */
      testSummary: optionalFlag(),
      /** The one line that best says why it failed. */
      error: optionalText,
      output: optionalText,
      ms: z.optional(count),
      /** The lines that it was seen to leave in files, as checksums with a space between them. */
      wrote: z.optional(z.array(z.object({ path: z.string(), lines: z.string() }))),
    }),
    z.object({
      ...common,
      kind: z.literal('tool'),
      tool: z.string(),
      detail: optionalText,
      path: optionalText,
      error: optionalText,
    }),
    /** A tool call that was not allowed to run. The person's words follow as a prompt. */
    z.object({
      ...common,
      kind: z.literal('refusal'),
      tool: z.string(),
      by: z.enum(['person', 'policy']),
      detail: optionalText,
      path: optionalText,
    }),
    z.object({ ...common, kind: z.literal('interrupt') }),
    /**
     * Tokens of one model reply. A reply that was logged while it streamed has several of these,
     * and only the one with the most output counts. The id is `<reply>:<output>`.
     */
    z.object({
      ...common,
      kind: z.literal('usage'),
      model: z.string(),
      /** Excludes cached tokens. */
      input: count,
      output: count,
      cacheRead: count,
      cacheWrite: count,
      /** The part of `cacheWrite` that was cached for an hour. */
      cacheWrite1h: z.optional(count),
      /** It was made in fast mode, which has prices of its own. */
      fast: optionalFlag(),
    }),
    /** A commit that the agent made. `sha` may be abbreviated. */
    z.object({
      ...common,
      kind: z.literal('commit'),
      sha: z.string(),
      subject: z.string(),
      branch: optionalText,
    }),
    /**
     * Where the session stands: the first sight of a branch or commit as the checkout's HEAD, or
     * else one of the other fields. The first release passes over those.
     */
    z.object({
      ...common,
      kind: z.literal('head'),
      branch: optionalText,
      sha: optionalText,
      /** The name that a person gave the session. */
      title: optionalText,
      /** The person took back what happened from that time until now. */
      rewindsTo: z.optional(timeSchema),
      /** Checksums of the lines of its first prompt that other sessions began with too. */
      sharedLines: z.optional(z.array(z.string())),
      /** A record that was not understood, a line that could not be read, or a call with no result. */
      gap: z.optional(z.object({ what: z.enum(['record', 'line', 'call']), name: optionalText })),
    }),
    /** Memory that a hook gave the agent, or a guard that spoke up. Only ids, so it is never learned again. */
    z.object({
      ...common,
      kind: z.literal('memory'),
      trigger: z.enum(MEMORY_TRIGGERS),
      items: z.array(z.string()),
    }),
    z.object({ ...common, kind: z.literal('compaction'), trigger: optionalText }),
  ]);

/** Built on first use, since most commands read no event. */
export const eventSchema = z.lazy(anyEvent);

export type SessionEvent = z.infer<typeof eventSchema>;
export type EventOf<Kind extends SessionEvent['kind']> = Extract<SessionEvent, { kind: Kind }>;

export function opensTurn(event: { kind: string; via?: string; opensTurn?: boolean }): boolean {
  return event.kind === 'prompt' ? event.via === undefined : event.opensTurn === true;
}

/** Names the model reply that was counted. It is the same in every fork that copied the reply. */
export function replyOf({ id }: EventOf<'usage'>): string {
  return id.replace(/:\d+$/, '');
}

/** What hooks note beside a session. It is not the session's own activity. */
export function isBookkeeping({ kind }: { kind: string }): boolean {
  return kind === 'head' || kind === 'memory';
}

/** Bookkeeping that changes how the session reads. */
export function isRemark(event: SessionEvent): boolean {
  return (
    event.kind === 'head' && (event.title ?? event.rewindsTo ?? event.sharedLines) !== undefined
  );
}

export function byTime(a: { at: string }, b: { at: string }): number {
  if (a.at === b.at) return 0;
  return a.at < b.at ? -1 : 1;
}

/** Splits time-ordered events at each prompt. Bookkeeping just before one joins its turn. */
export function splitTurns(events: readonly SessionEvent[]): SessionEvent[][] {
  const turns: SessionEvent[][] = [];
  let turn: SessionEvent[] = [];
  for (const event of events) {
    const end = opensTurn(event) ? turn.findLastIndex((earlier) => !isBookkeeping(earlier)) + 1 : 0;
    if (end > 0) {
      turns.push(turn.slice(0, end));
      turn = turn.slice(end);
    }
    turn.push(event);
  }
  if (turn.length > 0) turns.push(turn);
  return turns;
}
