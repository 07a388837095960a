import { counted, listed, oneLine } from '../../base/text.js';
import { isCode } from '../checks/code-changes.js';
import { FILE_CATEGORIES, type FileCategory, type Summary } from './schema.js';

const PATHS_NAMED = 3;

export interface ReviewNote {
  level: 'ok' | 'warn';
  text: string;
}

const ok = (text: string): ReviewNote => ({ level: 'ok', text });
const warn = (text: string): ReviewNote => ({ level: 'warn', text });

/** The review hints as sentences. A hint with nothing to say is left out. */
export function reviewNotes(summary: Summary): ReviewNote[] {
  const { review_hints: hints, activity, omitted } = summary;
  const notes = testNotes(summary);
  if (hints.build_verified) notes.push(ok('The latest build passed.'));
  else if (activity.commands.build.length > 0)
    notes.push(warn('The latest build failed or has no known result.'));

  const untested = hints.files_without_tests.length + (omitted?.files_without_tests ?? 0);
  if (untested > 0) {
    const paths = listed(
      hints.files_without_tests.slice(0, PATHS_NAMED).map((path) => oneLine(path)),
      PATHS_NAMED,
      untested,
    );
    notes.push(warn(`No matching test changed for ${paths}.`));
  }
  if (hints.large_change) notes.push(warn(`Large change: ${sizeOfChange(summary)}.`));
  if (hints.migration_added)
    notes.push(warn(`Migration added or changed: ${pathsOf(summary, 'migration')}.`));
  if (hints.config_changed)
    notes.push(warn(`Configuration changed: ${pathsOf(summary, 'config')}.`));
  if (fileCount(summary, ['infra']) > 0)
    notes.push(warn(`Infrastructure changed: ${pathsOf(summary, 'infra')}.`));
  return notes;
}

function testNotes(summary: Summary): ReviewNote[] {
  const hints = summary.review_hints;
  // The first release's summaries do not say.
  const hasChanged = hints.code_changed ?? fileCount(summary, FILE_CATEGORIES.filter(isCode)) > 0;
  if (!hints.tests_run) return hasChanged ? [warn('No tests ran.')] : [];
  if (hints.tests_passed && !hints.tests_after_last_edit)
    return [warn('Code changed after the tests last passed.')];
  const stale = hints.tests_after_last_edit ? [] : [warn('Code changed after the last test run.')];
  if (hints.tests_passed === null)
    return [warn('Tests ran, but whether they all pass is unknown.'), ...stale];
  return [hints.tests_passed ? ok('Tests passed.') : warn('Tests failed.'), ...stale];
}

/** From the totals, which stay exact when the list of files is cut. */
function fileCount({ changes }: Summary, categories: readonly FileCategory[]): number {
  const all = categories.reduce((sum, category) => sum + (changes.summary[category] ?? 0), 0);
  const ignored = changes.files.filter(
    (file) => file.ignored && categories.includes(file.category),
  );
  return all - ignored.length;
}

function pathsOf(summary: Summary, category: FileCategory): string {
  const total = fileCount(summary, [category]);
  const files = summary.changes.files.filter((file) => file.category === category && !file.ignored);
  if (files.length === 0) return counted(total, 'file');
  return listed(
    files.slice(0, PATHS_NAMED).map((file) => oneLine(file.path)),
    PATHS_NAMED,
    total,
  );
}

function sizeOfChange(summary: Summary): string {
  const files = counted(fileCount(summary, FILE_CATEGORIES), 'file');
  if (summary.omitted?.files !== undefined) return files;
  const lines = summary.changes.files
    .filter((file) => !file.ignored)
    .reduce((sum, file) => sum + file.added + file.removed, 0);
  return `${counted(lines, 'line')} in ${files}`;
}
