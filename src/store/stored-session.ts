import { analysisStamp } from '../analysis/stamp.js';
import type { Summary } from '../analysis/summary/schema.js';
import { distinct } from '../base/groups.js';
import { withRewoundMarked } from '../events/rewinds.js';
import type { SessionEvent } from '../events/schema.js';
import type { ObjectReader, TreeFile } from '../git/object-reader.js';
import type { CommandRules } from '../shell/kinds/rules.js';
import type { EventUnion } from './event-union.js';
import { refOfSlug } from './layout.js';
import { parseEvent, ShadowBranch } from './shadow-branch.js';
import { PURGED } from './tombstones.js';

type Branches = [ShadowBranch, ...ShadowBranch[]];

/** A session as it reads: the union of its tips, less what a tombstone covers. */
export class StoredSession {
  private united: Promise<EventUnion> | undefined;

  private constructor(
    readonly branches: Branches,
    /** The branches that hold no deleted event. */
    readonly intact: readonly ShadowBranch[],
    /** An intact branch that holds all that the others do, as one nearly always does. */
    readonly whole: ShadowBranch | undefined,
    private readonly through: string | undefined,
    private readonly rules?: CommandRules,
  ) {}

  /** Undefined when nothing of it is left. Throws `UnreadableRef` for a tip that is no session. */
  static async open(
    objects: ObjectReader,
    slug: string,
    tips: Iterable<string | undefined>,
    through: string | undefined,
  ): Promise<StoredSession | undefined> {
    if (through === PURGED) return undefined;
    const opening = distinct(tips).map((tip) => ShadowBranch.open(objects, refOfSlug(slug), tip));
    const alive: ShadowBranch[] = [];
    const intact: ShadowBranch[] = [];
    for (const branch of await Promise.all(opening)) {
      const span = through === undefined ? undefined : (await branch.summary()).session;
      if (!span || span.end > (through ?? '')) alive.push(branch);
      if (!span || span.start > (through ?? '')) intact.push(branch);
    }
    const [first, ...others] = alive;
    if (!first) return undefined;
    const whole = intact.length === alive.length ? await holderOfAll(alive) : undefined;
    return new StoredSession([first, ...others], intact, whole, through);
  }

  /** The commit that best stands for it. */
  get tip(): string {
    return (this.whole ?? this.branches[0]).tip;
  }

  /** The same session, with its events and summary as today's analysis judges them. */
  judgedBy(rules: CommandRules): StoredSession {
    return new StoredSession(this.branches, this.intact, this.whole, this.through, rules);
  }

  async summary(): Promise<Summary> {
    const analysis = this.rules && analysisStamp(this.rules);
    const stored = await this.whole?.summary();
    if (stored && (analysis === undefined || stored.analysis === analysis)) return stored;
    const { summarizeEvents } = await import('../analysis/summary/summarize.js');
    const { header } = this.whole ?? (await this.union());
    return { ...summarizeEvents(header, await this.events()), analysis };
  }

  /** In time order. */
  async events(): Promise<SessionEvent[]> {
    const { rules } = this;
    const events = await this.eventsAsStored();
    if (!rules) return events;
    const { rejudged } = await import('../analysis/commands/rejudge.js');
    return events.map((event) => rejudged(event, rules));
  }

  /** For a reader that asks nothing of commands' kinds and verdicts, which are slow to judge. */
  async eventsAsStored(): Promise<SessionEvent[]> {
    const { whole } = this;
    return withRewoundMarked(whole ? await whole.events() : (await this.union()).events);
  }

  /** At least the events whose stored line fits, which spares parsing and judging the others. */
  async eventsWhere(fits: (line: string) => boolean): Promise<SessionEvent[]> {
    if (!this.whole) return this.events();
    const events: SessionEvent[] = [];
    for await (const { lines } of this.whole.chunkLines()) {
      for (const line of lines) {
        const event = fits(line) || line.includes('"rewindsTo"') ? parseEvent(line) : undefined;
        if (event) events.push(event);
      }
    }
    return withRewoundMarked(events);
  }

  /** Attachments are drawn from events, so they go when those are deleted. */
  async attachments(): Promise<TreeFile[]> {
    const files = (await Promise.all(this.intact.map((branch) => branch.attachments()))).flat();
    const lowestLast = files.sort((a, b) => (a.oid < b.oid ? 1 : -1));
    return [...new Map(lowestLast.map((file) => [file.path, file])).values()];
  }

  union(): Promise<EventUnion> {
    return (this.united ??= import('./event-union.js').then(({ uniteEvents }) =>
      uniteEvents(this.branches, this.through),
    ));
  }
}

/** The first branch that has every file of the others. */
async function holderOfAll(branches: readonly ShadowBranch[]): Promise<ShadowBranch | undefined> {
  if (branches.length === 1) return branches[0];
  const contents = await Promise.all(
    branches.map(async (branch) => {
      const files = [...(await branch.chunks()), ...(await branch.attachments())];
      return new Set(files.map(({ oid }) => oid));
    }),
  );
  const all = new Set(contents.flatMap((oids) => [...oids]));
  return branches.find((_, position) => contents[position]?.size === all.size);
}
