import { correctionsIn } from '../../analysis/corrections/corrections.js';
import { signatureOf } from '../../analysis/loops/signature.js';
import { sightingsIn } from '../../analysis/mistakes/sightings.js';
import { groupBy } from '../../base/groups.js';
import { overlap, termsOf } from '../../base/terms.js';
import { oneLine } from '../../base/text.js';
import type { SessionEvent } from '../../events/schema.js';
import { enforcedGuard } from '../../memory/guards/breadth.js';
import { cluesOf } from '../../memory/guards/clues.js';
import { subjectTest } from '../../memory/lessons/subject.js';
import { breaks, mayBreak } from '../../memory/recall/guards.js';
import { readShellAction } from '../../memory/recall/shell-action.js';
import { termWeigher } from '../../memory/recall/vocabulary.js';
import type { Learning } from '../../store/memory/learning.js';

export interface Recurrence {
  session: string;
  event: string;
  at: string;
  kind: 'correction' | 'error' | 'guard';
  quote: string;
  /** The agent had been told of the learning in that session, before this. */
  wasTold: boolean;
}

/** An occasion of a learning's mistake, in a later session than the first that had it. */
export interface Repeat extends Pick<Recurrence, 'session' | 'event' | 'kind'> {
  id: string;
}

export interface LearningDrift extends Pick<
  Learning,
  'id' | 'kind' | 'text' | 'scope' | 'acceptedAt'
> {
  /** Times that it was given on an occasion of its own, and at a session's start. */
  injected: number;
  injectedAtStart: number;
  /** Times that its guard stopped the agent. */
  stopped: number;
  before: number;
  after: number;
  sessionsBefore: number;
  sessionsAfter: number;
  /** Times that its mistake was made again, in later sessions than the first. */
  repeats: number;
  /** Those of them before which it would have been given, had it been there all along. */
  inTime: number;
  /** Those after it was accepted come first. */
  evidence: Recurrence[];
  verdict: 'ignored' | 'recurring' | 'working' | 'in-use' | 'never-relevant' | 'too-early';
  /** A command to run. */
  suggestion: string | null;
}

const SAME_CORRECTION = 0.4;
const FEWEST_SHARED_TERMS = 2;
/** Fewer sessions than this say nothing about a learning that was never needed. */
const SESSIONS_TO_JUDGE = 20;
const EVIDENCE_KEPT = 5;
const QUOTE_LENGTH = 160;

/** Counts, one session at a time, how each learning was used and how often its mistake came up. */
export class DriftCounter {
  private readonly states: Map<string, State>;
  private readonly byTerm = new Map<string, State[]>();
  private readonly seen = new Set<string>();

  constructor(learnings: readonly Learning[]) {
    const weightOf = termWeigher();
    this.states = new Map(learnings.map((each) => [each.id, newState(each, weightOf)]));
    for (const state of this.states.values()) {
      for (const term of state.terms)
        this.byTerm.set(term, [...(this.byTerm.get(term) ?? []), state]);
    }
  }

  add(session: string, all: readonly SessionEvent[]): void {
    const states = [...this.states.values()];
    for (const state of states)
      state[(all.at(-1)?.at ?? '') < state.since ? 'sessionsBefore' : 'sessionsAfter']++;
    const guarded = states.filter(({ guard }) => guard);
    const corrections = new Map(correctionsIn(all).map(({ event, text }) => [event, text]));
    const sightings = groupBy(sightingsIn(all), ({ event }) => event);
    const told = new Set<string>();

    // A fork repeats its parent's events.
    for (const event of all.filter(({ id, at }) => !this.seen.has(`${id} ${at}`))) {
      const recurs = (state: State, kind: Recurrence['kind'], quote: string) => {
        const { id, at } = event;
        state.recurrences.push({
          session,
          event: id,
          at,
          kind,
          quote: oneLine(quote.slice(0, 1000), QUOTE_LENGTH),
          wasTold: told.has(state.learning.id),
        });
        this.seen.add(`${id} ${at}`);
      };
      if (event.kind === 'memory') this.noteUse(event, told);
      const correction = corrections.get(event.id);
      if (correction)
        for (const state of this.correctedBy(correction, session, event.id))
          recurs(state, 'correction', correction);
      const signature =
        event.kind === 'command' && event.failed ? signatureOf(event.error ?? '') : undefined;
      const sighted = sightings.get(event.id) ?? [];
      for (const state of signature || sighted.length > 0 ? states : []) {
        const sighting = sighted.find(state.isAbout);
        if (sighting) recurs(state, 'error', quoteOf(event, sighting.subject));
        else if (signature && state.learning.signature === signature)
          recurs(state, 'error', quoteOf(event));
      }
      for (const state of guarded.filter(({ guard }) => goesAgainst(guard, event)))
        recurs(state, 'guard', quoteOf(event));
    }
  }

  get isEmpty(): boolean {
    return this.states.size === 0;
  }

  repeats(): Repeat[] {
    return [...this.states.values()].flatMap(repeatsOf);
  }

  /** In how many sessions the learning's mistake was made. */
  sessionsWith(id: string): number {
    return new Set(this.states.get(id)?.recurrences.map(({ session }) => session)).size;
  }

  noteInTime(repeats: readonly Repeat[]): void {
    for (const state of repeats.flatMap(({ id }) => this.states.get(id) ?? [])) state.inTime++;
  }

  result(): LearningDrift[] {
    return [...this.states.values()].map(driftOf);
  }

  private noteUse(
    { trigger, items }: Extract<SessionEvent, { kind: 'memory' }>,
    told: Set<string>,
  ): void {
    for (const id of items) {
      const state = this.states.get(id);
      told.add(id);
      if (!state) continue;
      if (trigger === 'denial') state.stopped++;
      else if (trigger === 'start') state.injectedAtStart++;
      else state.injected++;
    }
  }

  private correctedBy(text: string, session: string, event: string): State[] {
    const terms = new Set(termsOf(text));
    const candidates = new Set([...terms].flatMap((term) => this.byTerm.get(term) ?? []));
    const citing = [...this.states.values()].filter(({ learning }) =>
      learning.evidence.some((each) => each.session === session && each.event === event),
    );
    const alike = [...candidates].filter((state) => {
      const shared = [...state.terms].filter((term) => terms.has(term)).length;
      const holdsMostOfIt = shared >= state.terms.size * 0.6;
      return (
        shared >= FEWEST_SHARED_TERMS &&
        (holdsMostOfIt || overlap(state.terms, terms) >= SAME_CORRECTION)
      );
    });
    return [...new Set([...citing, ...alike])];
  }
}

/** What needs attention comes first. */
export function byUrgency(a: LearningDrift, b: LearningDrift): number {
  const order = ['ignored', 'recurring', 'never-relevant', 'working', 'in-use', 'too-early'];
  return (
    order.indexOf(a.verdict) - order.indexOf(b.verdict) ||
    b.after - a.after ||
    b.injected - a.injected
  );
}

type State = ReturnType<typeof newState>;

function newState(learning: Learning, weightOf: (term: string) => number) {
  const guard = enforcedGuard(learning);
  const counts = {
    injected: 0,
    injectedAtStart: 0,
    stopped: 0,
    inTime: 0,
    sessionsBefore: 0,
    sessionsAfter: 0,
  };
  return {
    learning,
    guard: guard && { ...guard, clues: cluesOf({ commands: guard.commands }) },
    since: learning.acceptedAt ?? learning.createdAt,
    terms: new Set(termsOf(learning.text)),
    isAbout: subjectTest(learning, weightOf),
    recurrences: [] as Recurrence[],
    ...counts,
  };
}

function goesAgainst(guard: State['guard'], event: SessionEvent): boolean {
  if (!guard) return false;
  if (event.kind === 'edit') return breaks(guard, { writes: [event.path] });
  if (event.kind !== 'command' || !event.tool || !mayBreak(event, '')(guard)) return false;
  return breaks(guard, { writes: [], shell: readShellAction(event) });
}

function quoteOf(event: SessionEvent, problem?: string): string {
  if (event.kind === 'command')
    return [event.command, problem ?? event.error ?? []].flat().join(' → ');
  return event.kind === 'edit' ? `changed ${event.path}` : (problem ?? '');
}

function repeatsOf({ learning: { id }, recurrences }: State): Repeat[] {
  return recurrences
    .filter(({ session }) => session !== recurrences[0]?.session)
    .map(({ session, event, kind }) => ({ id, session, event, kind }));
}

function driftOf(state: State): LearningDrift {
  const { learning, since, terms, isAbout, recurrences, ...counts } = state;
  const { id, kind, text, scope, acceptedAt } = learning;
  const later = recurrences.filter(({ at }) => at >= since);
  const earlier = recurrences.filter(({ at }) => at < since);
  const isUsed = counts.injected + counts.stopped > 0;

  let verdict: LearningDrift['verdict'] =
    isUsed || counts.injectedAtStart > 0 ? 'in-use' : 'too-early';
  // A known error is bound to come again. Its learning is there to make that cheap.
  if (later.some(({ wasTold }) => wasTold)) verdict = 'ignored';
  else if (later.some((each) => each.kind !== 'error' || !isUsed)) verdict = 'recurring';
  else if (counts.stopped > 0 || (earlier.length > 0 && verdict === 'in-use')) verdict = 'working';
  else if (verdict === 'too-early' && counts.sessionsAfter >= SESSIONS_TO_JUDGE)
    verdict = 'never-relevant';

  const edit = `backstory learn edit ${id}${scope === 'global' ? ' --global' : ''}`;
  const suggestions: Partial<Record<LearningDrift['verdict'], string>> = {
    ignored: `${edit} ${firmerFlag(learning)}`,
    recurring: kind === 'rule' ? undefined : `${edit} --kind rule`,
    'never-relevant': edit.replace(' edit ', ' retire '),
  };
  const evidence = [...later, ...earlier].slice(0, EVIDENCE_KEPT);
  return {
    id,
    kind,
    text,
    scope,
    acceptedAt,
    ...counts,
    before: earlier.length,
    after: later.length,
    repeats: repeatsOf(state).length,
    evidence,
    verdict,
    suggestion: suggestions[verdict] ?? null,
  };
}

/** The next step up from what the learning does now. */
function firmerFlag({ guard, hold, onCommands, paths }: Learning): string {
  if (guard?.action === 'warn') return '--no-warn';
  const canHold = !guard && !hold && onCommands.length + paths.length > 0;
  return canHold ? '--hold' : '--deny-command "<command>"';
}
