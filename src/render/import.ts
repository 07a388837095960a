import { groupBy } from '../base/groups.js';
import { abbreviated, counted, listed, oneLine } from '../base/text.js';
import type { ImportResult } from '../capture/import.js';
import { describeGaps, sumOfGaps } from '../events/gaps.js';
import { columns, indented } from './layout.js';

const DIRECTORIES_NAMED = 5;
const SESSIONS_NAMED = 3;

export function failureWarnings({ failed }: ImportResult): string[] {
  return failed.map(({ id, problem }) => `${id} was not imported: ${problem}`);
}

export function importLines(result: ImportResult): string[] {
  const { imported, updated, unchanged, skippedLines, dryRun } = result;
  if (imported + updated + unchanged + result.failed.length === 0) return nothingFound(result);

  const lines = [`${dryRun ? 'Would import' : 'Imported'} ${counted(imported, 'session')}.`];
  if (updated > 0) {
    lines.push(`${dryRun ? 'Would add' : 'Added'} later events to ${counted(updated, 'session')}.`);
  }
  if (unchanged > 0) lines.push(`Already up to date: ${counted(unchanged, 'session')}.`);
  if (result.originals > 0) {
    lines.push(`Kept ${counted(result.originals, 'redacted original')}, in this clone only.`);
  }
  const skipped = Object.entries(skippedLines)
    .filter(([, count]) => count > 0)
    .map(([kind, count]) => counted(count, `${kind} line`));
  if (skipped.length > 0) lines.push(`Skipped ${skipped.join(' and ')}.`);
  lines.push(...gapLines(result));
  if (!dryRun && imported + updated > 0) lines.push('See them with: backstory list');
  return lines;
}

function gapLines({ gaps = [] }: ImportResult): string[] {
  return [...groupBy(gaps, ({ agent }) => agent)].map(([agent, sessions]) => {
    const ids = sessions.map(({ id }) => oneLine(abbreviated(id)));
    const which = `${agent} ${ids.length === 1 ? 'session' : 'sessions'} ${listed(ids, SESSIONS_NAMED)}`;
    return `Work may be missing from ${which}: ${describeGaps(sumOfGaps(sessions))}.`;
  });
}

function nothingFound(result: ImportResult): string[] {
  const found = `Found no sessions of this repository in ${result.searched.join(', ')}.`;
  return [found, ...elsewhereLines(result)];
}

export function elsewhereLines({ elsewhere }: ImportResult): string[] {
  if (elsewhere.length === 0) return [];
  const rows = elsewhere
    .slice(0, DIRECTORIES_NAMED)
    .map(({ directory, sessions }) => [counted(sessions, 'session'), oneLine(directory)]);
  return [
    'It has sessions of other directories:',
    ...indented(columns(rows)),
    'If one of them was a checkout of this repository, add: --from-root <that directory>',
  ];
}
