import { counted, listed, oneLine } from '../../base/text.js';
import type { Change } from './changes.js';
import type { ReviewHints } from './schema.js';
import type { Tally } from './tally.js';

const AREAS_NAMED = 3;
const PATH_LIMIT = 120;

/** One or two sentences on what was done, from facts alone. */
export function narrativeOf(
  tally: Tally,
  changes: readonly Change[],
  scope: readonly string[],
  hints: ReviewHints,
): string {
  const commits = Object.keys(tally.commits).length;
  const committed = commits > 0 ? [`made ${counted(commits, 'commit')}`] : [];
  const work =
    changes.length > 0
      ? [changesMade(changes, scope), ...committed].join(', and ')
      : lookedAround(tally, committed);
  const tests = testOutcome(hints);
  return tests === undefined ? `${work}.` : `${work}. ${tests}.`;
}

function changesMade(changes: readonly Change[], scope: readonly string[]): string {
  const added = changes.reduce((sum, change) => sum + change.added, 0);
  const removed = changes.reduce((sum, change) => sum + change.removed, 0);
  const size = `(+${added} -${removed})`;
  const [only] = changes;
  if (only !== undefined && changes.length === 1) {
    const path = oneLine(only.path, PATH_LIMIT);
    return only.last.deleted ? `Deleted ${path}` : `Changed ${path} ${size}`;
  }
  const where = scope.length > 0 ? ` in ${listed(scope, AREAS_NAMED)}` : '';
  return `Changed ${changes.length} files ${size}${where}`;
}

function lookedAround(tally: Tally, committed: readonly string[]): string {
  const reads = Object.keys(tally.reads).length;
  const commands = Object.keys(tally.commands).length;
  const deeds = [
    ...(reads > 0 ? [`read ${counted(reads, 'file')}`] : []),
    ...(commands > 0 ? [`ran ${counted(commands, 'command')}`] : []),
    ...committed,
  ];
  const none = tally.editedOutside ? 'Edited only files outside the repository' : 'Edited no files';
  const nothing = Object.keys(tally.files).length > 0 ? 'Edited only files that git ignores' : none;
  return deeds.length > 0 ? `${nothing}; ${listed(deeds, deeds.length)}` : nothing;
}

function testOutcome(hints: ReviewHints): string | undefined {
  if (!hints.tests_run) return hints.code_changed ? 'No tests ran' : undefined;
  if (hints.tests_passed === null) return 'Tests ran, but whether they all pass is unknown';
  const verdict = hints.tests_passed ? 'Tests passed' : 'Tests failed';
  return hints.tests_after_last_edit ? verdict : `${verdict}, but did not run after the last edit`;
}
