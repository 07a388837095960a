import { counted, oneLine } from '../../base/text.js';
import type { Finding } from '../report.js';
import { coverage, headline, shownFindings, type Report } from './outline.js';

/** GitHub shows no more of each kind for one step. */
const ANNOTATIONS_PER_LEVEL = 10;
const COMMANDS = { error: 'error', warning: 'warning', note: 'notice' } as const;

/** Workflow commands, a line each, for a step's standard output. */
export function githubAnnotations(report: Report): string[] {
  const lines = Object.entries(COMMANDS).flatMap(([level, command]) => {
    const all = shownFindings(report).filter((finding) => finding.level === level);
    const shown = all.slice(
      0,
      all.length > ANNOTATIONS_PER_LEVEL ? ANNOTATIONS_PER_LEVEL - 1 : undefined,
    );
    const rest = `::${command} title=Backstory::${counted(all.length - shown.length, 'more finding')} in the step's summary.`;
    return [
      ...shown.map((finding) => annotation(command, finding)),
      ...(shown.length < all.length ? [rest] : []),
    ];
  });
  return [...lines, `Backstory review: ${headline(report)}. ${coverage(report)}`];
}

function annotation(command: string, { rule, message, quote, path, line }: Finding): string {
  const properties = Object.entries({ title: `Backstory ${rule}`, file: path, line: path && line })
    .filter(([, value]) => value !== null)
    .map(
      ([name, value]) =>
        `${name}=${escaped(String(value)).replaceAll(':', '%3A').replaceAll(',', '%2C')}`,
    );
  return `::${command} ${properties.join(',')}::${escaped(quote ? `${message} ${quote}` : message)}`;
}

function escaped(text: string): string {
  return oneLine(text).replaceAll('%', '%25').replaceAll('##[', '#\u200b#[');
}
