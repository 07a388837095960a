import { Option } from 'clipanion';
import { nameOf } from '../../../base/identity.js';
import { oneLine } from '../../../base/text.js';
import type { ProjectHit } from '../../../memory/search.js';
import type { Colours } from '../../../render/output.js';
import { localTime, shortIds } from '../../../render/values.js';
import type { SearchHit } from '../../../search/hits.js';
import { CATEGORY } from '../../command.js';
import { countOf } from '../../flag-values.js';
import { ReportCommand } from '../../report-command.js';

const INTENT_LENGTH = 70;

export class SearchCommand extends ReportCommand {
  static override paths = [['search']];
  static override usage = ReportCommand.Usage({
    category: CATEGORY.read,
    description: 'Search sessions and learnings by their words',
    details: `
      Any text is a query, and no sign in it is special. Put -- before one that starts with a dash.
      --author, --since and --file apply to learnings too. The other filters leave only sessions.`,
    examples: [
      ['Ask in your own words', 'backstory search why did we drop the retry queue'],
      ['Within a folder, for a program', 'backstory search parseToken --file src/auth -n 3 --json'],
    ],
  });

  words = Option.Rest({ name: 'words', required: 1 });
  limit = Option.String('-n,--limit,--recent', { description: 'This many results; 10 by default' });
  kind = Option.String('--kind', { description: 'Only this kind: session or learning' });

  protected async run(): Promise<void> {
    const limit = countOf('-n', this.limit);
    const { searchProjects } = await import('../../../memory/search.js');
    const hits = await searchProjects(await this.projects(), this.words.join(' '), {
      ...this.filter,
      limit,
      kind: this.kind,
      onProgress: ({ done, total }) =>
        this.context.err.progress(`Indexing session ${done + 1} of ${total}`),
    });
    this.report(hits, () =>
      hits.length > 0 ? hitLines(hits, this.out.colours, this.global) : ['Nothing matches.'],
    );
  }
}

function hitLines(hits: readonly ProjectHit[], colours: Colours, namesProjects: boolean): string[] {
  const shortId = shortIds(hits.map(({ id }) => id));
  return hits.flatMap((hit, position) => {
    const project = namesProjects ? `  ${oneLine(hit.project)}` : '';
    const origin = `${localTime(hit.date).slice(0, 10)}  ${oneLine(nameOf(hit.author))}${project}`;
    return [
      ...(position > 0 ? [''] : []),
      `${colours.cyan(oneLine(shortId(hit.id)))}  ${colours.dim(origin)}  ${titleOf(hit)}`,
      `  ${colours.dim(`${hit.source}:`)} ${highlighted(hit, colours)}`,
    ];
  });
}

function titleOf(hit: SearchHit): string {
  if (hit.kind === 'learning') return `${hit.learningKind}, ${hit.status}, ${hit.scope}`;
  return `${oneLine(hit.intent, INTENT_LENGTH)}${hit.fetched ? '' : ' (not fetched)'}`;
}

function highlighted({ passage, highlights }: SearchHit, colours: Colours): string {
  let [text, done] = ['', 0];
  for (const [start, end] of highlights) {
    text += passage.slice(done, start) + colours.bold(colours.yellow(passage.slice(start, end)));
    done = end;
  }
  return text + passage.slice(done);
}
