import type { Enrichment } from '../../app/enrich.js';
import { oneLine } from '../../model/text.js';
import { prose } from '../../review/formats/markdown.js';
import type { Output } from '../output.js';
import { section } from './layout.js';

const TITLE = 'What the model says';

export function enrichmentLines(enrichment: Enrichment | undefined, { colours }: Output): string[] {
  if (!enrichment) return [];
  const drafts = enrichment.drafts.map(({ id, text }) => `${colours.cyan(id)}  ${oneLine(text)}`);
  return [
    ...section(
      colours.bold(TITLE),
      enrichment.text.split('\n').map((line) => oneLine(line)),
    ),
    ...section(colours.bold('Its drafts, for "backstory learn review"'), drafts),
  ];
}

export function enrichmentMarkdown(enrichment: Enrichment | undefined): string[] {
  if (!enrichment) return [];
  // A sentence a line, since prose() cuts a long text short.
  const sentences = enrichment.text.split(/\n|(?<=[.!?]) +/);
  return ['', `## ${TITLE}`, '', ...sentences.map(prose)];
}
