import { parseSince } from '../../base/since.js';
import { compareText, counted, listed } from '../../base/text.js';
import { groupedBy } from '../../insight/counting.js';
import { digest } from '../../insight/entries.js';
import { digestLines } from '../../render/digest.js';
import { localTime } from '../../render/values.js';
import type { SessionRecord } from '../../store/index/record.js';
import type { ListScreen, Row } from '../screen.js';
import { cell, type Setting } from './setting.js';

const SPANS = ['7 days', '30 days'];
const AREAS_NAMED = 3;

/** The last days, and then each week in which anything was done. */
export function digestsScreen(setting: Setting): ListScreen {
  return {
    kind: 'list',
    title: 'Digests',
    empty: ['There are no sessions to sum up.'],
    async *load() {
      const records = await setting.backstory.query(setting.filter);
      const recent = SPANS.flatMap((span) => {
        const since = parseSince(span);
        const members = records.filter(({ date }) => date >= since.toISOString());
        return members.length > 0 ? rowOf(setting, `Last ${span}`, members, { since }) : [];
      });
      const weeks = groupedBy(records, ({ date }) => mondayOf(date).toISOString())
        .sort(([a], [b]) => compareText(b, a))
        .map(([monday, members]) => {
          const [since, next] = [new Date(monday), new Date(monday)];
          next.setDate(next.getDate() + 7);
          const period = { since, until: new Date(next.getTime() - 1) };
          return rowOf(setting, `Week of ${localTime(monday).slice(0, 10)}`, members, period);
        });
      yield [...recent, ...weeks];
    },
  };
}

function mondayOf(time: string): Date {
  const date = new Date(time);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() - ((date.getDay() + 6) % 7));
}

function rowOf(
  { backstory, filter, colours }: Setting,
  title: string,
  members: readonly SessionRecord[],
  period: { since: Date; until?: Date },
): Row {
  const areas = groupedBy(members, ({ scope = [] }) => scope.slice(0, 1)).map(([area]) => area);
  const size = counted(members.length, 'session');
  return {
    id: title,
    words: [title, ...areas].join(' '),
    line: () => `${colours.cyan(cell(title, 19))} ${cell(size, 14)} ${listed(areas, AREAS_NAMED)}`,
    open: () => ({
      kind: 'page',
      title,
      async load(width) {
        const summed = await digest([backstory], { ...filter, ...period, compare: true });
        return digestLines(summed, { colours, width });
      },
    }),
  };
}
