import { dollars, leftOut, markedDollars, withEstimate } from '../../base/dollars.js';
import { counted, listed } from '../../base/text.js';
import type { Totals } from '../../insight/digest.js';
import type { Period } from '../../insight/report/data.js';
import { workTime } from '../../render/values.js';
import { BarChart } from './bar-chart.js';
import { amount, barLabel } from './format.js';
import { Card, Empty, Jump, Tile } from './parts.js';
import { SESSIONS } from './sessions.js';
import { SPEND } from './spend.js';

const MODELS_NAMED = 3;

export function SessionsTile({ period: { totals, previous, carriedOn } }: { period: Period }) {
  const notes = [
    previous && previous.sessions > 0
      ? change(totals.sessions, previous.sessions)
      : totals.sessions > 0 && `by ${counted(totals.people, 'person', 'people')}`,
    carriedOn > 0 && `${carriedOn} more carried on from before`,
  ];
  return (
    <Tile
      label={<Jump to={SESSIONS}>{carriedOn > 0 ? 'Sessions begun' : 'Sessions'}</Jump>}
      value={amount(totals.sessions)}
    >
      {notes.filter(Boolean).join('; ')}
    </Tile>
  );
}

export function CostTile({ period }: { period: Period }) {
  const { models, estimatedUsd } = period;
  const isKnown = models.some((model) => withEstimate(model) !== null);
  return (
    <Tile
      label={<Jump to={SPEND}>Cost</Jump>}
      value={(isKnown && markedDollars(period)) || 'unknown'}
    >
      {estimatedUsd > 0 ? `at API prices, ${dollars(estimatedUsd)} estimated` : 'at API prices'}
    </Tile>
  );
}

export function Overview({ period }: { period: Period }) {
  const { totals, previous, unit, models, usd, estimatedUsd, estimated } = period;
  const labels = period.bars.map((day) => barLabel(day, unit));
  const tile = (label: string, field: keyof Totals, note: string, format = amount) => (
    <Tile label={label} value={format(totals[field])}>
      {previous && previous.sessions > 0 ? change(totals[field], previous[field]) : note}
    </Tile>
  );
  const each = (field: keyof Totals) =>
    totals.sessions > 0 ? `${(totals[field] / totals.sessions).toFixed(1)} a session` : '';
  const [dearest] = models;
  const dearestUsd = dearest ? withEstimate(dearest) : null;
  const most =
    dearest && dearestUsd && models.length > 1
      ? ` ${Math.round((100 * dearestUsd) / (usd + estimatedUsd))}% went to ${dearest.name}.`
      : '';
  const guessed = estimated.map(({ model, like }) => `${model} from ${like}`);
  const estimates = guessed.length > 0 ? ` Estimated: ${listed(guessed, MODELS_NAMED)}.` : '';
  const unpriced = leftOut(period);
  const without =
    unpriced.length > 0 ? ` No price is known for ${listed(unpriced, MODELS_NAMED)}.` : '';

  return (
    <>
      <dl class="tiles four">
        {tile('Working time', 'minutes', 'without pauses', workTime)}
        {tile('Files changed', 'files', `with ${counted(totals.commits, 'commit')}`)}
        {tile('Failed steps', 'errors', each('errors'))}
        {tile('Corrections', 'corrections', each('corrections'))}
      </dl>
      <div class="pair">
        <Card title="Activity" about={`Sessions a ${unit}, by type.`}>
          <BarChart
            title="Sessions"
            labels={labels}
            series={period.activity}
            format={amount}
            isWhole
          />
        </Card>
        <Card title="Cost" about={`Dollars a ${unit}.${most}${estimates}${without}`}>
          {dearestUsd === null ? (
            <Empty>No priced tokens were recorded.</Empty>
          ) : (
            <BarChart
              title="Cost"
              labels={labels}
              series={[
                { name: 'cost', values: period.cost },
                ...(estimatedUsd > 0 ? [{ name: 'estimated', values: period.estimatedCost }] : []),
              ]}
              format={dollars}
            />
          )}
        </Card>
      </div>
    </>
  );
}

function change(now: number, before: number): string {
  if (now === before) return 'as in the period before';
  if (before === 0) return 'none in the period before';
  const percent = Math.round((100 * Math.abs(now - before)) / before);
  return `${now > before ? '▲' : '▼'} ${percent}% on the period before`;
}
