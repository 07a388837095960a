import { lastingness } from '../analysis/corrections/cues.js';
import { distinct } from '../base/groups.js';
import { identityOf } from '../base/identity.js';
import { overlap, termsOf } from '../base/terms.js';
import { compareText } from '../base/text.js';
import type { Citation } from '../store/memory/fields.js';
import type { Learning } from '../store/memory/learning.js';
import { mayOppose } from './lessons/near-duplicate.js';
import { termWeigher } from './recall/vocabulary.js';

export interface DraftGroup {
  /** The one that is shown, and accepted for all. */
  lead: Learning;
  similar: Learning[];
  /** In how many sessions, and with how many people, it came up. */
  sessions: number;
  people: number;
}

type Draft = Learning & { authors?: string[] };

/** Fixes with the same step are one lesson, whichever error showed that it was needed. */
const FIRST_STEP = /run `[^`]+` first/;
const SIMILAR_ENOUGH = 0.45;
/** Two texts of a word or two are alike only by chance. */
const FEWEST_TERMS = 3;

/** The drafts, without the raw corrections that a lesson has since put into words. */
export function waitingAmong<Item extends Learning>(learnings: readonly Item[]): Item[] {
  const placeOf = ({ session, event = '' }: Citation) => `${session} ${event}`;
  const worded = new Set(
    learnings.filter(({ isRaw }) => !isRaw).flatMap(({ evidence }) => evidence.map(placeOf)),
  );
  const isWorded = ({ isRaw, evidence }: Learning) =>
    isRaw && evidence.length > 0 && evidence.every((each) => worded.has(placeOf(each)));
  return learnings.filter((each) => each.status === 'draft' && !isWorded(each));
}

/** The command that shows some of these drafts. */
export function reviewCommand(drafts: readonly Pick<Learning, 'isRaw'>[]): string {
  return `backstory learn review${drafts.every(({ isRaw }) => isRaw) ? ' --raw' : ''}`;
}

/** Similar drafts together. Recurring mistakes lead, and raw corrections follow all that is worded. */
export function groupDrafts(drafts: readonly Draft[]): DraftGroup[] {
  const promise = new Map(drafts.map((draft) => [draft.id, promiseOf(draft)]));
  return [
    ...alike(drafts.filter(({ isRaw }) => !isRaw)),
    ...alike(drafts.filter(({ isRaw }) => isRaw)),
  ]
    .map(groupOf)
    .sort(
      (a, b) =>
        standingOf(a.lead) - standingOf(b.lead) ||
        (b.lead.repeats?.sessions ?? 0) - (a.lead.repeats?.sessions ?? 0) ||
        b.people - a.people ||
        b.sessions - a.sessions ||
        (promise.get(b.lead.id) ?? 0) - (promise.get(a.lead.id) ?? 0) ||
        compareText(b.lead.updatedAt, a.lead.updatedAt),
    );
}

function alike(drafts: readonly Draft[]): [Draft, ...Draft[]][] {
  const groups: { members: [Draft, ...Draft[]]; terms: Set<string> }[] = [];
  const weightOf = termWeigher();
  const byKey = new Map<string, typeof groups>();
  const leadsFirst = drafts.toSorted(
    (a, b) =>
      standingOf(a) - standingOf(b) ||
      compareText(a.createdAt, b.createdAt) ||
      compareText(a.id, b.id),
  );
  for (const draft of leadsFirst) {
    const terms = new Set(termsOf(draft.text));
    // Lessons from one template have most of their words in common.
    const words = terms.size >= FEWEST_TERMS && !draft.repeats ? [...terms] : [];
    const ownKeys = draft.signature ? [`error ${draft.signature}`] : words;
    const cited =
      draft.origin === 'fix'
        ? draft.evidence.map(({ session, event }) => `event ${session} ${event ?? ''}`)
        : [];
    const step = draft.origin === 'fix' ? (FIRST_STEP.exec(draft.text) ?? []) : [];
    const keys = [...ownKeys, ...cited, ...step];
    const candidates = draft.repeats ? [] : distinct(keys.flatMap((key) => byKey.get(key) ?? []));
    const saysTheSame = ({ members: [lead], terms: theirs }: (typeof groups)[number]) =>
      overlap(theirs, terms) >= SIMILAR_ENOUGH &&
      (draft.isRaw || draft.origin === 'fix' || !mayOppose(draft.text, lead.text, weightOf));
    const group = candidates.find((each) => draft.signature ?? saysTheSame(each));
    if (group) {
      group.members.push(draft);
      continue;
    }
    const created: (typeof groups)[number] = { members: [draft], terms };
    groups.push(created);
    for (const key of keys) byKey.set(key, [...(byKey.get(key) ?? []), created]);
  }
  return groups.map(({ members }) => members);
}

function groupOf(members: [Draft, ...Draft[]]): DraftGroup {
  const [lead, ...similar] = members;
  const cited = new Set(members.flatMap(({ evidence }) => evidence.map(({ session }) => session)));
  const people = new Set(
    members.flatMap(({ author, authors = [author] }) => authors.map(identityOf)),
  );
  return {
    lead,
    similar,
    sessions: Math.max(cited.size, lead.repeats?.sessions ?? 0),
    people: people.size,
  };
}

/** Lower comes sooner. */
function standingOf({ repeats, severity, isRaw }: Learning): number {
  if (repeats) return severity === 'low' ? 1 : 0;
  return isRaw ? 3 : 2;
}

/** A fix that was seen once is the likeliest to be chance. */
function promiseOf({ isRaw, origin, text }: Learning): number {
  return isRaw ? lastingness(text) : Number(origin !== 'fix');
}
