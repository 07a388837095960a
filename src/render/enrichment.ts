import type { Enrichment } from '../assist/enrich.js';
import { oneLine } from '../base/text.js';
import { prose } from '../review/formats/markdown.js';
import { section } from './layout.js';
import { modelDraftLines } from './model-help.js';
import type { Output } from './output.js';

const TITLE = 'What the model says';

export function enrichmentLines(enrichment: Enrichment | undefined, out: Output): string[] {
  if (!enrichment) return [];
  const said = enrichment.text.split('\n').map((line) => oneLine(line));
  const drafts = modelDraftLines(enrichment.drafts, out);
  return [...section(out.colours.bold(TITLE), said), ...(drafts.length > 0 ? ['', ...drafts] : [])];
}

export function enrichmentMarkdown(enrichment: Enrichment | undefined): string[] {
  if (!enrichment) return [];
  // A sentence a line, since prose() cuts a long text short.
  const sentences = enrichment.text.split(/\n|(?<=[.!?]) +/);
  return ['', `## ${TITLE}`, '', ...sentences.map(prose)];
}
