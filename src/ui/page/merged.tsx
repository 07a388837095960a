import { counted, listed } from '../../base/text.js';
import { sumOf } from '../../insight/counting.js';
import type { MergedCode } from '../../insight/report/data.js';
import { BarChart } from './bar-chart.js';
import { amount, barLabel } from './format.js';
import { Card, Empty } from './parts.js';

export const MERGED = 'Merged code';

/** Undefined when no line was merged. It is rounded down, as a review's is. */
export function shareOf(merged: MergedCode) {
  const lines = sumOf(merged.lines, Number);
  const attributed = sumOf(merged.attributedLines, Number);
  if (lines === 0) return undefined;
  return {
    percent: Math.floor((100 * attributed) / lines),
    words: `${amount(attributed)} of ${amount(lines)} added lines`,
  };
}

export function Merged({ merged }: { merged: MergedCode }) {
  const { branches, commits, unread, unit, bars, lines, attributedLines } = merged;
  const share = shareOf(merged);
  const branch = listed(branches, 3) || 'the default branch';
  const without = unread > 0 ? ` Not read: ${counted(unread, 'commit')}, old or incomplete.` : '';
  if (!share) {
    return (
      <Card title={MERGED}>
        <Empty>{`No added line was found on ${branch} in this period.${without}`}</Empty>
      </Card>
    );
  }
  const percents = (partOf: (bar: number) => number) =>
    lines.map((whole, bar) => (whole > 0 ? (100 * partOf(bar)) / whole : 0));
  const linked = (bar: number) => attributedLines[bar] ?? 0;
  const about =
    `Recorded sessions wrote ${share.words} in ${counted(commits, 'commit')} on ${branch}, ` +
    `shown by ${unit}. Generated files do not count. The rest is by hand, or from sessions that ` +
    `are not here.${without}`;
  return (
    <Card title={MERGED} about={about}>
      <BarChart
        title="Share of merged lines"
        labels={bars.map((day) => barLabel(day, unit))}
        series={[
          { name: 'from a session', values: percents(linked) },
          { name: 'other', values: percents((bar) => (lines[bar] ?? 0) - linked(bar)) },
        ]}
        format={(percent) => `${Math.round(percent)}%`}
        most={100}
        isWhole
      />
    </Card>
  );
}
