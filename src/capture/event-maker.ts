import { shortHash } from '../base/hash.js';
import { eventFrom } from '../events/event-from.js';
import { withoutBriefs } from '../events/handoff-frame.js';
import type { Observation, Origin } from '../events/observation.js';
import { opensTurn, type EventOf, type SessionEvent } from '../events/schema.js';
import type { Redact } from '../redact/redactor.js';
import { purgeTextsInProse, textsToPurge } from '../shell/own-commands.js';
import { parseCommand } from '../shell/parse.js';
import { commandEvents } from './command-events.js';
import type { CaptureContext, LiveFacts } from './context.js';
import { editEvent } from './edit-event.js';
import { noteWorktrees } from './former-worktrees.js';
import { secretFingerprints, type FingerprintSearch } from './rules/fingerprints.js';
import { LIMITS, Scrubber } from './scrubber.js';
import { ProjectTasks } from './tasks/project-tasks.js';
import { withheldWhole } from './withheld-whole.js';

interface MakerOptions extends Omit<CaptureContext, 'scrub' | 'tasks'>, LiveFacts {
  redact: Redact;
  /** Those that `redact` finds although today's rules lack their values. */
  unseenSecrets: FingerprintSearch;
  /** The rules for events up to this time are not known. */
  unknownThrough: string | undefined;
}

const SHORTEST_SECRET = 4;

type Spoken = EventOf<'prompt' | 'plan' | 'reply'>;

/** Turns what an adapter saw into what may be stored. */
export class EventMaker {
  private readonly context: CaptureContext;

  constructor(readonly options: MakerOptions) {
    const { config, checkouts, commits, isIgnored, ranUs, effects, redact } = options;
    const scrub = new Scrubber(redact, checkouts);
    const tasks = new ProjectTasks(checkouts);
    this.context = { config, checkouts, commits, isIgnored, ranUs, effects, scrub, tasks };
  }

  /** What anyone asks to have purged is a secret, also in the prompt and reply around that. */
  learnSecrets(observations: readonly Observation[]): void {
    const texts = observations.flatMap((seen) => this.purgeTextsOf(seen));
    const secrets = texts.filter(({ length }) => length >= SHORTEST_SECRET);
    this.options.unseenSecrets.add(secretFingerprints(secrets));
  }

  async make(observations: readonly Observation[]): Promise<SessionEvent[]> {
    const { unknownThrough = '', inherited } = this.options;
    this.learnSecrets(observations);
    noteWorktrees(observations, this.options.checkouts);
    // All are begun before any is awaited, so that their questions to git travel together.
    const made = observations.map((observation) => this.makeOne(observation));
    const waiting = made.filter((result) => result instanceof Promise);
    const answers = (await Promise.all(waiting)).reverse();
    const events = made.flatMap((each) => (each instanceof Promise ? (answers.pop() ?? []) : each));
    return events.map((event) => {
      const asStored = event.hook ? undefined : inherited?.get(event.id);
      return asStored ?? (event.at <= unknownThrough ? withheldWhole(event) : event);
    });
  }

  private purgeTextsOf(seen: Observation): string[] {
    if (seen.kind === 'prompt' || seen.kind === 'reply') return purgeTextsInProse(seen.text);
    const refused = seen.kind === 'refusal' ? seen.detail : undefined;
    const command = seen.kind === 'command' ? seen.command : refused;
    if (!command?.includes('--matching')) return [];
    return textsToPurge(
      parseCommand(seen.kind === 'command' ? seen : command),
      this.options.ranUs?.has(command),
    );
  }

  private makeOne(seen: Observation): SessionEvent | Promise<SessionEvent | SessionEvent[]> {
    const { scrub, config } = this.context;
    const origin = this.originOf(seen);
    switch (seen.kind) {
      case 'prompt':
      case 'plan':
      case 'reply':
        return this.spoken(Object.assign({}, seen, origin));
      case 'command':
        return commandEvents(seen, origin, this.context);
      case 'edit':
        return editEvent(seen, origin, this.context);
      case 'read':
        return eventFrom(origin, { kind: 'read', ...this.subjectOf(seen) });
      case 'refusal':
        return { ...origin, kind: 'refusal', by: seen.by, ...this.subjectOf(seen) };
      case 'tool': {
        const hidesOutput = config.capture === 'summary';
        const error =
          seen.error && (hidesOutput ? 'Failed' : scrub.located(seen.error, LIMITS.line));
        return eventFrom(origin, { kind: 'tool', ...this.subjectOf(seen), error });
      }
      case 'usage':
        return Object.assign({}, seen, origin, {
          model: scrub.label(seen.model),
          request: undefined,
        });
      case 'head':
        return this.head(seen, origin);
      case 'compaction':
        return { ...origin, kind: 'compaction', trigger: scrub.label(seen.trigger) };
      case 'memory':
        return { ...origin, kind: 'memory', trigger: seen.trigger, items: seen.items };
      case 'interrupt':
        return { ...origin, kind: 'interrupt' };
    }
  }

  private originOf({ id, at, subagent, hook }: Origin): Origin {
    return { id: boundedId(id), at, subagent: this.context.scrub.label(subagent), hook };
  }

  /** A branch or a title has no record id, so its name is one, and that too must be redacted. */
  private head({ sha, rewindsTo, gap, ...seen }: EventOf<'head'>, origin: Origin): EventOf<'head'> {
    const { scrub } = this.context;
    if (gap) return { ...origin, kind: 'head', gap: { ...gap, name: scrub.label(gap.name) } };
    if (rewindsTo) return { ...origin, kind: 'head', rewindsTo };
    const [branch, title] = [scrub.label(seen.branch), scrub.label(seen.title)];
    if (title) return { ...origin, id: `title:${shortHash(title, 8)}`, kind: 'head', title };
    return { ...origin, id: `head:${sha ?? branch ?? ''}`, kind: 'head', branch, sha };
  }

  private spoken(event: Spoken): Spoken {
    const { scrub } = this.context;
    const replyLimit = event.subagent ? LIMITS.subagentReply : LIMITS.reply;
    if (event.kind === 'prompt') event.text = withoutBriefs(event.text);
    event.text = scrub.text(event.text, event.kind === 'reply' ? replyLimit : LIMITS.prompt);
    if (event.kind === 'prompt') event.command = scrub.label(event.command);
    if (event.kind === 'plan') event.from = scrub.label(event.from);
    // A payload has no record id of its own, and one turn can send several.
    if (event.hook && !isPartOfToolCall(event)) event.id += `:${shortHash(event.text, 8)}`;
    return event;
  }

  private subjectOf(seen: { tool: string; file?: string; cwd?: string; detail?: string }) {
    const { scrub, checkouts } = this.context;
    const located = seen.file === undefined ? undefined : checkouts.locate(seen.file, seen.cwd);
    return {
      tool: scrub.label(seen.tool),
      path: scrub.label(located?.path, LIMITS.path),
      detail: seen.detail && scrub.located(seen.detail, LIMITS.label),
    };
  }
}

function boundedId(id: string): string {
  return id.length <= LIMITS.label ? id : shortHash(id, 32);
}

/** Such an event takes its id from the call, which hooks and transcripts agree on. */
function isPartOfToolCall(event: Spoken): boolean {
  return event.kind !== 'reply' && !opensTurn(event);
}
