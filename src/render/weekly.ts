import { atApiPrices, leftOut, markedDollars } from '../base/dollars.js';
import { counted, oneLine } from '../base/text.js';
import type { Weekly } from '../insight/weekly/weekly.js';
import { prose } from '../review/formats/markdown.js';
import { costLines } from './cost.js';
import { digestLines, digestMarkdown, periodOf, totalsLines } from './digest.js';
import { driftLines } from './drift.js';
import type { Output } from './output.js';
import { byOutcome, whatCameOf } from './pieces.js';

const ITEMS_POSTED = 5;
const POSTED_LENGTH = 120;
const NEEDS_ATTENTION = ['ignored', 'recurring', 'never-relevant'];

export function weeklyLines({ digest, cost, drift }: Weekly, out: Output): string[] {
  return [
    ...digestLines(digest, out),
    '',
    ...costLines(cost, out),
    '',
    out.colours.bold('Drift'),
    ...driftLines(drift, out),
  ];
}

export function weeklyMarkdown(report: Weekly): string[] {
  const models = report.cost.groups.map(
    (group) =>
      `- ${prose(group.name)}: ${markedDollars(group) ?? 'unpriced'}${group.estimatedUsd ? ' (estimated)' : ''}`,
  );
  const learnings = needingAttention(report).map(
    ({ id, verdict, text }) => `- ${id}, ${verdict}: ${prose(text)}`,
  );
  return [
    ...digestMarkdown(report.digest),
    ...['', '## Cost', '', costSentence(report), '', ...models],
    ...['', '## Drift', '', driftSentence(report), '', ...learnings],
  ];
}

/** Short, as plain text, and with no word from a private session or from a learning. */
export function weeklyPost(report: Weekly, privateIds: ReadonlySet<string>) {
  const { digest } = report;
  const title = `Backstory, ${periodOf(digest)}`;
  const work = byOutcome(digest.work).map(({ heading, pieces }) => {
    const items = pieces.flatMap((piece) => {
      const open = piece.sessions.filter(({ id }) => !privateIds.has(id));
      // The name of the whole may be a private session's.
      const name = open.length === piece.sessions.length ? piece.name : open[0]?.name;
      const outcome = whatCameOf(piece);
      return name ? `• ${oneLine(name, POSTED_LENGTH)}${outcome && ` (${outcome})`}` : [];
    });
    return [`${heading}: ${pieces.length}`, ...items.slice(0, ITEMS_POSTED)].join('\n');
  });
  const overview = [title, ...totalsLines(digest), costSentence(report), driftSentence(report)];
  return { title, sections: [overview.join('\n'), ...work] };
}

function needingAttention({ drift }: Weekly) {
  return drift.learnings.filter(({ verdict }) => NEEDS_ATTENTION.includes(verdict));
}

function costSentence({ cost }: Weekly): string {
  const { length } = leftOut(cost);
  return `${atApiPrices(cost)}${length > 0 ? `, without ${counted(length, 'unpriced model')}` : ''}.`;
}

function driftSentence(report: Weekly): string {
  const active = counted(report.drift.learnings.length, 'active learning');
  return `${active}, ${needingAttention(report).length} in need of attention.`;
}
