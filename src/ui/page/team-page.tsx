import { useContext, useLayoutEffect, useMemo } from 'preact/hooks';
import type { Period, ReportSession, TeamReport } from '../../insight/report/data.js';
import { AddressContext, type Place } from './address.js';
import { Drafts } from './drafts.js';
import { Failures, keyOf } from './failures.js';
import { HotFiles } from './file-map.js';
import { fullDay } from './format.js';
import { Headlines } from './headlines.js';
import { Learnings } from './learnings.js';
import { Ledger } from './ledger.js';
import { Merged } from './merged.js';
import { Overview } from './overview.js';
import { Card, Empty, jumpTo } from './parts.js';
import { SESSIONS, Sessions, type Narrowing } from './sessions.js';
import { Spend } from './spend.js';

export function TeamPage({ data }: { data: TeamReport }) {
  const { place, go } = useContext(AddressContext);
  const period = data.periods.find(({ label }) => label === place.period) ?? data.periods[0];
  const { file, mistake } = place;
  const listed = useMemo(
    () => period && sessionsOf(data.sessions, period, { file, mistake }),
    [data, period, file, mistake],
  );
  // Kept apart from the search, so that typing does not draw the charts again.
  const charts = useMemo(
    () =>
      period && (
        <>
          <Merged merged={period.merged} />
          <Spend period={period} />
          <Overview period={period} />
        </>
      ),
    [period],
  );
  useLayoutEffect(() => {
    if ((place.q ?? file ?? mistake) && !place.session) jumpTo(SESSIONS);
  }, []);

  const memory = (
    <div class="pair">
      <Learnings drift={data.drift} />
      <Drafts waiting={data.waiting} />
    </div>
  );
  if (!period || !listed) {
    return (
      <>
        <Filters filters={data.filters} />
        <Card title="No sessions">
          <Empty>
            {data.filters.length > 0 ? 'None fits this filter and' : 'None is recorded for this'}{' '}
            period. Record new ones with <code>backstory init</code>, or add earlier ones with{' '}
            <code>backstory import</code>.
          </Empty>
        </Card>
        {memory}
        <Ledger items={data.work} />
      </>
    );
  }

  return (
    <>
      <Filters filters={data.filters} />
      <div class="periods" role="group" aria-label="Period">
        {data.periods.map(({ label }) => (
          <button
            key={label}
            aria-pressed={label === period.label}
            onClick={() => go({ period: label, mistake: undefined })}
          >
            {label}
          </button>
        ))}
        <span class="quiet">
          {fullDay(period.from)} to {fullDay(period.to)}
        </span>
      </div>
      <Headlines data={data} period={period} />
      <Failures period={period} learnings={data.drift.learnings} />
      {memory}
      {charts}
      <HotFiles files={period.hotFiles} />
      {data.work.length > 0 && <Ledger items={data.work} />}
      <Sessions {...listed} leftOut={data.leftOut} from={period.from} />
    </>
  );
}

function Filters({ filters }: Pick<TeamReport, 'filters'>) {
  if (filters.length === 0) return null;
  return (
    <p class="narrowing" role="note">
      <b>
        Only the sessions with {filters.map(({ name, value }) => `${name} “${value}”`).join(', ')}.
      </b>{' '}
      Drafts, merged code and open work are the whole team's.
    </p>
  );
}

function sessionsOf(
  all: readonly ReportSession[],
  { from, hotFiles, failures }: Period,
  { file, mistake }: Place,
): { sessions: ReportSession[]; narrowing?: Narrowing } {
  if (file) {
    const count = hotFiles.find(({ path }) => path === file)?.sessions;
    return {
      // As `query --since` has it, they began in the period.
      sessions: all.filter(({ date, files }) => date >= from && files.includes(file)),
      narrowing: { words: 'Those that changed', subject: file, count },
    };
  }
  const failure = failures.find((each) => keyOf(each) === mistake);
  if (!failure) return { sessions: all.filter(({ end }) => end >= from) };
  const { sessions, error, occasions } = failure;
  return {
    sessions: all.filter(({ id }) => sessions.includes(id)),
    narrowing: {
      words: 'Those with an error like',
      subject: error,
      count: sessions.length,
      occasions,
    },
  };
}
