import { withoutCount } from '../analysis/mistakes/wording.js';
import { atApiPrices, leftOut, markedDollars, withEstimate } from '../base/dollars.js';
import { abbreviated, counted, oneLine, shortenAtWord } from '../base/text.js';
import type { Findings } from '../insight/findings/findings.js';
import type { Setback } from '../insight/findings/setbacks.js';
import { reportWidth, rightAligned } from './charts.js';
import { columns, section } from './layout.js';
import type { Surface } from './output.js';
import { workTime } from './values.js';

const LEAST_USD_WORTH_SAYING = 1;
/** An id goes into a command that is there to be copied. */
const SHELL_WORD = /^\w[\w.:-]*$/;

/** Nothing at all where nothing is worth saying. */
export function findingsLines(findings: Findings, { colours, width }: Surface): string[] {
  const room = reportWidth(width) - 2;
  const { mistakes, investigations } = findings;
  const spend = spendLines(findings);
  const longest = abbreviated(investigations[0]?.id ?? '');
  const steps = [
    mistakes.length > 0 && ['backstory learn review', 'Turn the mistakes into lessons for agents'],
    SHELL_WORD.test(longest) && [`backstory retro ${longest}`, 'See where the time went'],
    spend.length > 0 && ['backstory cost --by branch', 'See what each piece of work cost'],
  ].filter((step) => step !== false);
  return [
    ...section(colours.bold('Spend'), spend),
    ...section(
      colours.bold('Mistakes that recurred'),
      mistakeLines(findings, { colours, width: room }),
    ),
    ...section(
      colours.bold('The longest investigations'),
      columns(
        rightAligned(
          investigations.map(({ id, minutes, cost, name, failedAttempts }) => [
            colours.cyan(oneLine(abbreviated(id))),
            workTime(minutes),
            (cost && markedDollars(cost)) ?? '',
            failedAttempts > 0 ? `${name} (${counted(failedAttempts, 'failed attempt')})` : name,
          ]),
          1,
          2,
        ),
        room,
      ),
    ),
    ...section(colours.bold('Next'), columns(steps)),
  ];
}

function spendLines({ cost, isPartial }: Findings): string[] {
  if (cost.totalUsd + cost.estimatedUsd < LEAST_USD_WORTH_SAYING) return [];
  const { length } = leftOut(cost);
  const unpriced = length > 0 ? `, without ${counted(length, 'unpriced model')}` : '';
  const sessions = `${isPartial ? 'the newest ' : ''}${counted(cost.sessions, 'session')}`;
  const period =
    cost.from === cost.to ? `on ${cost.to ?? ''}` : `${cost.from ?? ''} to ${cost.to ?? ''}`;
  return [`${atApiPrices(cost)}${unpriced}, in ${sessions}, ${period}.`];
}

function mistakeLines({ recurring, mistakes }: Findings, { colours, width }: Surface): string[] {
  const each = mistakes.flatMap(({ text, times, sessions, ...setback }) => [
    `- ${shortenAtWord(oneLine(withoutCount(text)), 2 * width - 4)}`,
    colours.dim(
      `  ${counted(times, 'time')} in ${counted(sessions, 'session')}.${tollOf(setback, 'That')}`,
    ),
  ]);
  if (recurring.mistakes <= 1) return each;
  const all = `Agents made ${recurring.mistakes} mistakes ${recurring.times} times.${tollOf(recurring, 'Getting past them')}`;
  const more = recurring.mistakes - mistakes.length;
  return [all, ...each, ...(more > 0 ? [`- and ${more} more`] : [])];
}

function tollOf(setback: Setback, subject: string): string {
  const lost = [
    setback.minutes >= 1 && workTime(setback.minutes),
    (withEstimate(setback) ?? 0) >= 0.01 && markedDollars(setback),
  ].filter(Boolean);
  return lost.length > 0 ? ` ${subject} cost ${lost.join(' and ')}.` : '';
}
