import { workName } from '../analysis/summary/work-name.js';
import { identityOf, nameOf } from '../base/identity.js';
import { groupedBy, minutesOf, sumOf, type Entry } from './counting.js';
import type { PieceOfWork } from './work/pieces.js';

export interface Totals {
  sessions: number;
  people: number;
  /** Without pauses. */
  minutes: number;
  files: number;
  commits: number;
  errors: number;
  corrections: number;
}

export interface DigestGroup {
  name: string;
  sessions: number;
  minutes: number;
  /** Sessions in the period before, when the two are compared. */
  before?: number;
}

export interface DigestItem extends Pick<
  Entry,
  'id' | 'project' | 'author' | 'date' | 'intent' | 'risk'
> {
  /** Its best description. */
  name: string;
  area: string;
  files: number;
  minutes: number;
}

export interface Digest {
  from: string;
  to: string;
  totals: Totals;
  previous?: Totals;
  /** Sessions that began on each day, from the first. */
  daily: number[];
  /** Each with its sessions, the weightiest first. */
  types: (DigestGroup & { items: DigestItem[] })[];
  areas: DigestGroup[];
  people: DigestGroup[];
  projects: DigestGroup[];
  /** The sessions by branch, with what came of each. Newest first. */
  work: PieceOfWork[];
}

const DAY_MS = 24 * 60 * 60_000;
const LONGEST_PERIOD_DAYS = 3660;
const ITEMS_FOR_MODEL = 15;
const NO_CHANGES = 'no changes';

/** From index records alone. `earlier` are those of the period before. */
export function digestOf(
  entries: readonly Entry[],
  period: { from: Date; to: Date },
  earlier?: readonly Entry[],
): Omit<Digest, 'work'> {
  const groups = (namesOf: (entry: Entry) => string | readonly string[]) => {
    const [now, before] = [
      new Map(groupedBy(entries, namesOf)),
      new Map(groupedBy(earlier ?? [], namesOf)),
    ];
    return [...new Set([...now.keys(), ...before.keys()])].map((name) => {
      const members = now.get(name) ?? [];
      return {
        name,
        members,
        sessions: members.length,
        minutes: minutesOf(members),
        before: earlier && (before.get(name)?.length ?? 0),
      };
    });
  };
  const plain = (namesOf: Parameters<typeof groups>[0]) =>
    groups(namesOf).map(({ members, ...group }) => group);
  return {
    from: period.from.toISOString(),
    to: period.to.toISOString(),
    totals: totalsOf(entries),
    previous: earlier && totalsOf(earlier),
    daily: dailyCounts(entries, period),
    types: groups(typeOf).map(({ members, ...group }) => ({
      ...group,
      items: members.map(itemOf).sort((a, b) => weightOf(b) - weightOf(a)),
    })),
    areas: plain(areaOf),
    people: plain(({ author }) => nameOf(author)),
    projects: plain(({ project }) => project),
  };
}

/** For a model. It holds no time of day, so that the answer can be reused. */
export function digestRequest({ totals, previous, types, areas }: Digest) {
  const work = types.map((type) => ({ ...type, items: type.items.slice(0, ITEMS_FOR_MODEL) }));
  return {
    task: 'Tell a tech lead, in a few sentences, what was worked on and what deserves attention.',
    facts: { totals, previous, types: work, areas: areas.slice(0, ITEMS_FOR_MODEL) },
  };
}

/** A session of no known type that changed nothing answered a question. */
export function typeOf({ type, files }: Entry): string {
  if (type !== 'unknown') return type;
  return files.length === 0 ? 'questions' : 'other';
}

function areaOf({ scope, files }: Entry): string {
  return scope?.[0] ?? (files.length === 0 ? NO_CHANGES : 'other');
}

function itemOf(entry: Entry): DigestItem {
  const { id, project, author, date, intent, risk, files, moreFiles = 0 } = entry;
  return {
    id,
    project,
    author,
    date,
    intent,
    risk,
    name: workName([entry]),
    area: areaOf(entry),
    files: files.length + moreFiles,
    minutes: minutesOf([entry]),
  };
}

function weightOf({ files, minutes }: DigestItem): number {
  return Math.sqrt(files) * (1 + minutes);
}

export function totalsOf(entries: readonly Entry[]): Totals {
  return {
    sessions: entries.length,
    people: new Set(entries.map(({ author }) => identityOf(author))).size,
    minutes: minutesOf(entries),
    files: new Set(
      entries.flatMap(({ project, files }) => files.map((path) => `${project}/${path}`)),
    ).size,
    commits: sumOf(entries, ({ commits }) => commits),
    errors: sumOf(entries, ({ errors }) => errors),
    corrections: sumOf(entries, ({ corrections }) => corrections),
  };
}

function dailyCounts(entries: readonly Entry[], { from, to }: { from: Date; to: Date }): number[] {
  const days = Math.min(
    LONGEST_PERIOD_DAYS,
    Math.max(1, Math.ceil((to.getTime() - from.getTime()) / DAY_MS - 0.01)),
  );
  const counts = new Array<number>(days).fill(0);
  for (const { date } of entries) {
    const day = Math.max(
      0,
      days - 1 - Math.max(0, Math.floor((to.getTime() - Date.parse(date)) / DAY_MS)),
    );
    counts[day] = (counts[day] ?? 0) + 1;
  }
  return counts;
}
