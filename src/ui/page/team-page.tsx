import { useMemo, useState } from 'preact/hooks';
import type { TeamReport } from '../../insight/report/data.js';
import { Failures } from './failures.js';
import { FileMap } from './file-map.js';
import { fullDay } from './format.js';
import { Learnings } from './learnings.js';
import { Ledger } from './ledger.js';
import { Overview } from './overview.js';
import { Card, Empty } from './parts.js';
import { SEARCH_FIELD, Sessions } from './sessions.js';

export function TeamPage({ data }: { data: TeamReport }) {
  const [period, setPeriod] = useState(data.periods[0]);
  const [query, setQuery] = useState('');
  const sessions = useMemo(
    () => data.sessions.filter(({ date }) => date >= (period?.from ?? '')),
    [data, period],
  );
  // Kept apart from the search, so that typing does not draw the charts again.
  const overview = useMemo(() => period && <Overview period={period} />, [period]);
  const memory = (
    <div class="pair">
      <Learnings drift={data.drift} />
      <Ledger items={data.work} />
    </div>
  );
  if (!period) {
    return (
      <>
        <Card title="No sessions">
          <Empty>
            None is recorded for this period. Record new ones with <code>backstory init</code>, or
            add earlier ones with <code>backstory import</code>.
          </Empty>
        </Card>
        {memory}
      </>
    );
  }

  const searchFor = (path: string) => {
    setQuery(path);
    document.getElementById(SEARCH_FIELD)?.focus();
  };
  return (
    <>
      <div class="periods" role="group" aria-label="Period">
        {data.periods.map((each) => (
          <button key={each.label} aria-pressed={each === period} onClick={() => setPeriod(each)}>
            {each.label}
          </button>
        ))}
        <span class="quiet">
          {fullDay(period.from)} to {fullDay(period.to)}
        </span>
      </div>
      {overview}
      <Card
        title="Hot files"
        about="Sized by the sessions that changed each. Pick one to list them."
      >
        {period.hotFiles.length === 0 ? (
          <Empty>No file was changed.</Empty>
        ) : (
          <FileMap files={period.hotFiles} onPick={searchFor} />
        )}
      </Card>
      <Failures failures={period.failures} sessionsRead={data.sessionsRead} />
      {memory}
      <Sessions sessions={sessions} leftOut={data.leftOut} query={query} onQuery={setQuery} />
    </>
  );
}
