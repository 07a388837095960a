import { abbreviated, counted, oneLine } from '../base/text.js';
import type { Drift } from '../insight/drift/drift.js';
import { reportWidth, rightAligned } from './charts.js';
import { columns, section } from './layout.js';
import type { Output } from './output.js';

const ROWS_SHOWN = 30;
const ADVICE_SHOWN = 8;
const ADVICE = {
  ignored: 'The agent was told, and did it anyway. A guard would stop it',
  recurring: 'It happened again, and the agent had not been told',
  'never-relevant': 'It has never been called for',
};

export function driftLines(
  { sessions, learnings }: Drift,
  { colours, width: available }: Output,
): string[] {
  if (learnings.length === 0)
    return ['There are no active learnings yet. See: backstory learn review'];
  const width = reportWidth(available);
  const rows = learnings
    .slice(0, ROWS_SHOWN)
    .map((each) => [
      colours.cyan(each.id),
      each.verdict,
      ...[each.injected + each.injectedAtStart, each.stopped, each.before, each.after].map(String),
      oneLine(each.text.slice(0, 500)),
    ]);
  const [titles = '', ...table] = columns(
    rightAligned(
      [['ID', 'VERDICT', 'TOLD', 'STOPPED', 'BEFORE', 'AFTER', 'LEARNING'], ...rows],
      2,
      3,
      4,
      5,
    ),
    width,
  );
  const advice = Object.entries(ADVICE).flatMap(([verdict, title]) => {
    const lines = learnings
      .filter((each) => each.verdict === verdict)
      .slice(0, ADVICE_SHOWN)
      .flatMap(({ id, text, evidence, suggestion }) => [
        `${colours.cyan(id)}  ${oneLine(text.slice(0, 500), width - 13)}`,
        ...evidence
          .slice(0, 2)
          .map(
            ({ session, quote }) => `  ${oneLine(`${abbreviated(session)}: ${quote}`, width - 4)}`,
          ),
        ...(suggestion ? [`  Run: ${suggestion}`] : []),
      ]);
    return section(colours.bold(title), lines);
  });
  return [
    `From ${counted(sessions, 'session')}. BEFORE and AFTER count the mistake, around the day it was accepted.`,
    '',
    colours.dim(titles),
    ...table,
    ...(learnings.length > ROWS_SHOWN
      ? [colours.dim(`and ${learnings.length - ROWS_SHOWN} more; see --json`)]
      : []),
    ...advice,
  ];
}
