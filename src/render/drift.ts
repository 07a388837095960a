import { abbreviated, counted, oneLine } from '../base/text.js';
import type { Drift } from '../insight/drift/drift.js';
import { reportWidth, rightAligned } from './charts.js';
import { columns, section } from './layout.js';
import type { Output } from './output.js';

const ROWS_SHOWN = 30;
const ADVICE_SHOWN = 8;
const ADVICE = {
  ignored: 'The agent was told, and did it anyway. A hold or a guard would stop it',
  recurring: 'It happened again, and the agent had not been told',
  'never-relevant': 'It has never been called for',
};

export function driftLines(drift: Drift, out: Output): string[] {
  const lines = learningLines(drift, out);
  const { drafts } = drift;
  if (drafts.length === 0) return lines;
  const total = (field: 'inTime' | 'repeats') => drafts.reduce((sum, each) => sum + each[field], 0);
  const rows = drafts
    .slice(0, ROWS_SHOWN)
    .map((each) => [out.colours.cyan(each.id), inTimeOf(each), oneLine(each.text.slice(0, 500))]);
  const [titles = '', ...table] = columns(
    rightAligned([['ID', 'IN TIME', 'DRAFT'], ...rows], 1),
    reportWidth(out.width),
  );
  return [
    ...lines,
    '',
    `Once accepted, ${counted(drafts.length, 'draft')} would have come in time for ${total('inTime')} of ${counted(total('repeats'), 'past repeat')}.`,
    out.colours.dim(titles),
    ...table,
  ];
}

function inTimeOf({ inTime, repeats }: { inTime: number; repeats: number }): string {
  return repeats > 0 ? `${inTime} of ${repeats}` : '-';
}

function learningLines(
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
      inTimeOf(each),
      oneLine(each.text.slice(0, 500)),
    ]);
  const [titles = '', ...table] = columns(
    rightAligned(
      [['ID', 'VERDICT', 'TOLD', 'STOPPED', 'BEFORE', 'AFTER', 'IN TIME', 'LEARNING'], ...rows],
      2,
      3,
      4,
      5,
      6,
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
    'IN TIME counts the repeats before which it would have been given, had it been there all along.',
    '',
    colours.dim(titles),
    ...table,
    ...(learnings.length > ROWS_SHOWN
      ? [colours.dim(`and ${learnings.length - ROWS_SHOWN} more; see --json`)]
      : []),
    ...advice,
  ];
}
