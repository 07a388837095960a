import { deedOf } from '../analysis/corrections/deed.js';
import { CATEGORIES } from '../analysis/drafts/draft.js';
import { choice } from '../base/choice.js';
import { matchesPath } from '../base/glob/path-pattern.js';
import { mapInGroups } from '../base/groups.js';
import { compareText, shorten } from '../base/text.js';
import type { SessionEvent } from '../events/schema.js';
import { sessionSlug } from '../events/session-key.js';
import {
  LEARNING_KINDS,
  LEARNING_STATUSES,
  SEVERITIES,
  type Citation,
} from '../store/memory/fields.js';
import type { Learning, Scope } from '../store/memory/learning.js';
import type { DraftGroup } from './draft-queue.js';
import { fromRoot } from './input.js';
import type { Learnings } from './learnings.js';
import { withPinned } from './pinned/in-force.js';
import { staleLearnings, type Staleness } from './staleness.js';
import { splitAtCommas, tagOf } from './typed-values.js';

/** Each takes several values with commas between them, of which any may fit. */
export interface LearningFilter {
  /** By default, all but rejected and retired. `all` is every status. */
  status?: string;
  kind?: string;
  tags?: string;
  category?: string;
  severity?: string;
  /** Part of a name or an address. */
  author?: string;
  scope?: Scope;
  stale?: boolean;
  /** Its paths cover this file, named from the directory that was opened. */
  file?: string;
}

export interface QuotedEvidence extends Citation {
  /** Read from the session. Null when that was deleted, or is not here. */
  quote: string | null;
  /** What the agent had just done. */
  after?: string;
}

export interface LearningView extends Omit<Learning, 'evidence' | 'basis' | 'vouchedBy'> {
  evidence: QuotedEvidence[];
  /** Only with a quote from a typed prompt. */
  fromUser: boolean;
  stale: Staleness | null;
  /** For a draft: the id of the first of those that are like it. */
  group?: string;
}

/** A session's events, if it is here. */
export type EventSource = (slug: string) => Promise<SessionEvent[] | undefined>;

const QUOTE_LENGTH = 1000;
const SESSIONS_AT_ONCE = 16;

/** Drafts in the order of their queue, after the others, which are newest first. */
export async function listLearnings(
  learnings: Learnings,
  filter: LearningFilter,
  source?: EventSource,
) {
  const { context } = learnings;
  const file =
    filter.file === undefined ? undefined : fromRoot(context, context.repository.cwd, filter.file);
  const all = withPinned(await learnings.all(), await context.pinned()).filter(
    testOf(filter, file),
  );
  const groups = all.some(({ status }) => status === 'draft') ? await learnings.queue() : [];
  const queued = placesIn(groups);
  const place = new Map(queued.map(([id], position) => [id, position]));
  const rank = ({ id, status }: Learning) =>
    status === 'draft' ? (place.get(id) ?? place.size) : -1;
  all.sort(
    (a, b) => rank(a) - rank(b) || compareText(b.updatedAt, a.updatedAt) || compareText(a.id, b.id),
  );

  const groupOf = new Map(queued);
  const views = (await viewsOf(learnings, all, source)).map((view) => ({
    ...view,
    group: groupOf.get(view.id),
  }));
  return filter.stale ? views.filter(({ stale }) => stale) : views;
}

/** Each draft's id with its group's. Those that only repeat a worded lesson follow all such lessons. */
function placesIn(groups: readonly DraftGroup[]): (readonly [id: string, group: string])[] {
  const placed = (drafts: readonly Learning[], lead: Learning) =>
    drafts.map(({ id }) => [id, lead.id] as const);
  const worded = groups.filter(({ lead }) => !lead.isRaw);
  const raw = groups.filter(({ lead }) => lead.isRaw);
  return [
    ...worded.flatMap(({ lead }) => placed([lead], lead)),
    ...worded.flatMap(({ lead, similar }) => placed(similar, lead)),
    ...raw.flatMap(({ lead, similar }) => placed([lead, ...similar], lead)),
  ];
}

/** Without a source, evidence has no quotes. */
export async function viewsOf(
  learnings: Learnings,
  shown: readonly (Learning & { authors?: unknown })[],
  source?: EventSource,
) {
  const stale = await staleLearnings(learnings.context.repository, shown);
  const quotes = await quotesFor(
    shown.flatMap(({ evidence }) => evidence),
    source,
  );
  return shown.map(({ basis, vouchedBy, authors, ...learning }): LearningView => {
    const found = learning.evidence.map((each) => ({ each, said: quotes.get(each) }));
    return {
      ...learning,
      evidence: found.map(({ each, said }) => ({
        ...each,
        quote: said?.quote ?? null,
        after: said?.after,
      })),
      fromUser: learning.origin === 'correction' && found.some(({ said }) => said?.isTyped),
      stale: (learning.scope === 'project' && stale.get(learning.id)) || null,
    };
  });
}

function testOf(filter: LearningFilter, file: string | undefined): (learning: Learning) => boolean {
  const anyOf = <Choice extends string>(
    name: string,
    given: string | undefined,
    choices: readonly Choice[],
  ) => {
    const wanted =
      given === undefined
        ? undefined
        : splitAtCommas([given]).map((each) => choice(name, each, choices));
    return (value: Choice | null) => !wanted || (value !== null && wanted.includes(value));
  };
  const { status = 'draft,active,superseded' } = filter;
  const hasStatus = anyOf('status', /^all$/i.test(status) ? undefined : status, LEARNING_STATUSES);
  const hasKind = anyOf('kind', filter.kind, LEARNING_KINDS);
  const hasCategory = anyOf('category', filter.category, CATEGORIES);
  const hasSeverity = anyOf('severity', filter.severity, SEVERITIES);
  const tags = filter.tags === undefined ? undefined : splitAtCommas([filter.tags]).map(tagOf);
  return (learning) =>
    hasStatus(learning.status) &&
    hasKind(learning.kind) &&
    hasCategory(learning.category) &&
    hasSeverity(learning.severity) &&
    (tags?.some((tag) => learning.tags.includes(tag)) ?? true) &&
    learning.author.toLowerCase().includes(filter.author?.trim().toLowerCase() ?? '') &&
    learning.scope === (filter.scope ?? learning.scope) &&
    (file === undefined || learning.paths.some((pattern) => matchesPath(pattern, file)));
}

async function quotesFor(evidence: readonly Citation[], source: EventSource | undefined) {
  const quotes = new Map<Citation, { quote: string; after?: string; isTyped: boolean }>();
  const bySession = new Map<string, Citation[]>();
  for (const each of source ? evidence : []) {
    const slug = sessionSlug({ agent: each.agent, id: each.session });
    if (each.event) bySession.set(slug, [...(bySession.get(slug) ?? []), each]);
  }
  await mapInGroups(SESSIONS_AT_ONCE, bySession, async ([slug, cited]) => {
    const events = (await source?.(slug)) ?? [];
    for (const each of cited) {
      const position = events.findIndex(({ id }) => id === each.event);
      const event = events[position];
      if (!event) continue;
      const isTyped = event.kind === 'prompt';
      const after = isTyped
        ? events
            .slice(0, position)
            .filter(({ subagent }) => !subagent)
            .map(deedOf)
            .findLast(Boolean)
        : undefined;
      quotes.set(each, { quote: shorten(quoteOf(event), QUOTE_LENGTH), after, isTyped });
    }
  });
  return quotes;
}

function quoteOf(event: SessionEvent): string {
  if (event.kind === 'command') return [`$ ${event.command}`, event.error ?? []].flat().join('\n');
  return 'text' in event ? event.text : (deedOf(event) ?? '');
}
