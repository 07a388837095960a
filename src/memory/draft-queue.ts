import { lastingness } from '../analysis/corrections/cues.js';
import { identityOf } from '../base/identity.js';
import { overlap, termsOf } from '../base/terms.js';
import { compareText } from '../base/text.js';
import type { Learning } from '../store/memory/learning.js';

export interface DraftGroup {
  /** The one that is shown, and accepted for all. */
  lead: Learning;
  similar: Learning[];
  /** In how many sessions, and with how many people, it came up. */
  sessions: number;
  people: number;
}

const SIMILAR_ENOUGH = 0.45;
/** Two texts of a word or two are alike only by chance. */
const FEWEST_TERMS = 3;

/** Similar drafts together: first those that came up again and again, then those likely to last. */
export function groupDrafts(drafts: readonly (Learning & { authors?: string[] })[]): DraftGroup[] {
  const groups: { members: (typeof drafts)[number][]; terms: Set<string> }[] = [];
  const byKey = new Map<string, typeof groups>();
  for (const draft of drafts.toSorted(
    (a, b) => compareText(a.createdAt, b.createdAt) || compareText(a.id, b.id),
  )) {
    const terms = new Set(termsOf(draft.text));
    const words = terms.size >= FEWEST_TERMS ? [...terms] : [];
    const keys = draft.signature ? [`error ${draft.signature}`] : words;
    const candidates = new Set(keys.flatMap((key) => byKey.get(key) ?? []));
    const group = [...candidates].find(
      (each) => draft.signature ?? overlap(each.terms, terms) >= SIMILAR_ENOUGH,
    );
    if (group) {
      group.members.push(draft);
      continue;
    }
    const created = { members: [draft], terms };
    groups.push(created);
    for (const key of keys) byKey.set(key, [...(byKey.get(key) ?? []), created]);
  }

  const promise = new Map(drafts.map((draft) => [draft.id, promiseOf(draft)]));
  return groups
    .flatMap(({ members }) => {
      const [lead, ...similar] = members;
      const sessions = new Set(
        members.flatMap(({ evidence }) => evidence.map(({ session }) => session)),
      );
      const people = new Set(
        members.flatMap(({ author, authors = [author] }) => authors.map(identityOf)),
      );
      return lead ? { lead, similar, sessions: sessions.size, people: people.size } : [];
    })
    .sort(
      (a, b) =>
        b.people - a.people ||
        b.sessions - a.sessions ||
        (promise.get(b.lead.id) ?? 0) - (promise.get(a.lead.id) ?? 0) ||
        compareText(b.lead.updatedAt, a.lead.updatedAt),
    );
}

/** What was worded as a learning needs the least from its reviewer. */
function promiseOf({ origin, text }: Learning): number {
  return origin === 'correction' ? lastingness(text) : 1;
}
