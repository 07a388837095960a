/** What a person may not know of the sessions that they have just imported. It fetches nothing. */
import { workName } from '../../analysis/summary/work-name.js';
import type { Amount } from '../../base/dollars.js';
import { groupBy } from '../../base/groups.js';
import { mistakesThatRecur } from '../../memory/lessons/mistake-drafts.js';
import { Memory } from '../../memory/memory.js';
import { currentSubjects } from '../../memory/recall/build-subjects.js';
import type { Clone } from '../../reading/clone.js';
import { recordFilter } from '../../reading/filters.js';
import type { Catalog } from '../../store/catalog.js';
import type { SessionRecord } from '../../store/index/record.js';
import { pricesOf } from '../cost/cost.js';
import type { PriceList } from '../cost/prices.js';
import { repliesOfSessions } from '../cost/reply-cache.js';
import { costOf, type Cost } from '../cost/report.js';
import { minutesOf, sumOf } from '../counting.js';
import { recurringFailures } from '../retro/loops.js';
import { setbackOf, sumOfSetbacks, type Setback } from './setbacks.js';

export interface Findings {
  /** By session. */
  cost: Cost;
  /** Older sessions were left out. */
  isPartial: boolean;
  /** All the recurring mistakes that wait in `learn review`. */
  recurring: Setback & { mistakes: number; times: number };
  /** The first of those, in its order. */
  mistakes: (Setback & { text: string; times: number; sessions: number })[];
  investigations: Investigation[];
}

interface Investigation {
  id: string;
  name: string;
  minutes: number;
  cost: Amount | undefined;
  /** In the failure loops that `retro` finds. */
  failedAttempts: number;
}

const SESSIONS_READ = 500;
const NAMED = 3;
const SHORTEST_INVESTIGATION_MINUTES = 15;

export async function findings(clone: Clone, imported: number): Promise<Findings> {
  const catalog = await clone.heldCatalog();
  const limit = Math.max(imported, SESSIONS_READ);
  const found = await catalog.query(await recordFilter({ recent: limit + 1 }));
  const records = found.slice(0, limit);
  const prices = await pricesOf(clone);
  const sessions = (await repliesOfSessions(clone, records)).map(({ record, replies }) => ({
    entry: { ...record, project: clone.project },
    replies,
    prices,
  }));
  const cost = costOf(sessions, { by: 'session' });
  return {
    cost,
    isPartial: found.length > limit,
    ...(await mistakesIn(clone, catalog, prices)),
    investigations: await longestInvestigations(clone, catalog, records, cost),
  };
}

async function mistakesIn(clone: Clone, catalog: Catalog, prices: PriceList) {
  const queue = await (await Memory.open(clone)).learnings.queue();
  const drafts = queue.flatMap(({ lead: { text, repeats } }) =>
    repeats ? { text, ...repeats } : [],
  );
  const all = drafts.length > 0 ? await mistakesThatRecur(clone) : [];
  const sightings = drafts.flatMap(({ mistake }) => {
    const own = all.find(({ key }) => key === mistake)?.sightings ?? [];
    return own.map((sighting) => ({ ...sighting, mistake }));
  });
  const named = drafts.slice(0, NAMED).map((draft) => ({ ...draft, setbacks: [] as Setback[] }));
  const ofAll: Setback[] = [];
  for (const [session, own] of groupBy(sightings, (each) => each.session)) {
    const events = (await catalog.eventsIfReadable(session)) ?? [];
    ofAll.push(setbackOf(own, events, prices));
    for (const { mistake, setbacks } of named) {
      const its = own.filter((each) => each.mistake === mistake);
      setbacks.push(setbackOf(its, events, prices));
    }
  }
  return {
    recurring: { mistakes: drafts.length, times: sightings.length, ...sumOfSetbacks(ofAll) },
    mistakes: named.map(({ text, times, sessions, setbacks }) => ({
      text,
      times,
      sessions,
      ...sumOfSetbacks(setbacks),
    })),
  };
}

/** An investigation is a session that was given a problem, and was about finding or fixing it. */
async function longestInvestigations(
  clone: Clone,
  catalog: Catalog,
  records: readonly SessionRecord[],
  cost: Cost,
): Promise<Investigation[]> {
  const reported = new Set((await currentSubjects(clone)).investigations.map(({ id }) => id));
  const longest = records
    .filter(({ id, type }) => reported.has(id) && ['debug', 'bugfix', 'perf'].includes(type))
    .map((record) => ({ record, minutes: minutesOf([record]) }))
    .filter(({ minutes }) => minutes >= SHORTEST_INVESTIGATION_MINUTES)
    .sort((a, b) => b.minutes - a.minutes)
    .slice(0, NAMED);
  return Promise.all(
    longest.map(async ({ record, minutes }) => {
      const loops = recurringFailures((await catalog.eventsIfReadable(record)) ?? []);
      return {
        id: record.id,
        name: workName([record]),
        minutes,
        cost: cost.groups.find(({ name }) => name === record.id),
        failedAttempts: sumOf(loops, ({ attempts }) => attempts),
      };
    }),
  );
}
