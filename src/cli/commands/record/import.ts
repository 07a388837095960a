import { Option } from 'clipanion';
import type { ImportResult } from '../../../capture/import.js';
import { counted, oneLine } from '../../../model/text.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';
import { columns, indented } from '../../render/layout.js';
import { byteSize } from '../../render/values.js';

const DIRECTORIES_NAMED = 5;

export class ImportCommand extends BackstoryCommand {
  static override paths = [['import']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.record,
    description: "Record this repository's past sessions",
    details: `
      It reads the agent's own transcripts, for every worktree and subdirectory of this repository.
      It needs no init, and running it again changes nothing.`,
    examples: [
      ['Everything that the agent still has', 'backstory import'],
      [
        'From a backup, made when the checkout was elsewhere',
        'backstory import --source /backup/.claude --from-root /old/checkout',
      ],
    ],
  });

  operand = Option.String({ name: 'source', required: false });
  source = Option.String('--source', {
    description: "An agent's home, a folder, a transcript or a bundle",
  });
  fromRoots = Option.Array('--from-root', [], {
    description: 'Also take sessions recorded under this checkout path',
  });
  dryRun = Option.Boolean('--dry-run', false, { description: 'Count, and store nothing' });

  protected async run(): Promise<number> {
    const { err } = this.context;
    const backstory = await this.backstory();
    const source = this.source ?? this.operand;
    const result = await backstory.import({
      source: source === undefined ? undefined : this.pathOf(source),
      fromRoots: this.fromRoots,
      dryRun: this.dryRun,
      onProgress: ({ done, total, bytes }) =>
        err.progress(`Importing session ${done + 1} of ${total} (${byteSize(bytes)} read)`),
    });
    err.progress('');
    this.warn(...result.failed.map(({ id, problem }) => `${id} was not imported: ${problem}`));
    this.report(result, () => resultLines(result));
    return result.failed.length > 0 ? 1 : 0;
  }
}

function resultLines(result: ImportResult): string[] {
  const { imported, updated, unchanged, skippedLines, dryRun } = result;
  if (imported + updated + unchanged + result.failed.length === 0) return nothingFound(result);

  const lines = [`${dryRun ? 'Would import' : 'Imported'} ${counted(imported, 'session')}.`];
  if (updated > 0) {
    lines.push(`${dryRun ? 'Would add' : 'Added'} later events to ${counted(updated, 'session')}.`);
  }
  if (unchanged > 0) lines.push(`Already up to date: ${counted(unchanged, 'session')}.`);
  const skipped = Object.entries(skippedLines)
    .filter(([, count]) => count > 0)
    .map(([kind, count]) => counted(count, `${kind} line`));
  if (skipped.length > 0) lines.push(`Skipped ${skipped.join(' and ')}.`);
  if (!dryRun && imported + updated > 0) lines.push('See them with: backstory list');
  return lines;
}

function nothingFound({ searched, elsewhere }: ImportResult): string[] {
  const found = `Found no sessions of this repository in ${searched.join(', ')}.`;
  if (elsewhere.length === 0) return [found];
  const rows = elsewhere
    .slice(0, DIRECTORIES_NAMED)
    .map(({ directory, sessions }) => [counted(sessions, 'session'), oneLine(directory)]);
  return [
    found,
    'It has sessions of other directories:',
    ...indented(columns(rows)),
    'If one of them was a checkout of this repository, add: --from-root <that directory>',
  ];
}
