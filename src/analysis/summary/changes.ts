import { compareText, counted } from '../../base/text.js';
import { categoryOf } from './categories.js';
import { FILE_CATEGORIES, type ChangedFile, type FileCategory, type Summary } from './schema.js';
import { rows } from '../../base/table.js';
import type { FileTally, Tally } from './tally.js';

const OPERATIONS = ['write', 'edit', 'delete'] as const;
const FUNCTIONS_NAMED = 3;

export interface Change extends FileTally {
  path: string;
  category: FileCategory;
}

/** Every file that the session changed, by path. */
export function changesOf(tally: Tally): Change[] {
  return rows(tally.files)
    .map(([path, file]) => ({ ...file, path, category: categoryOf(path) }))
    .sort((a, b) => compareText(a.path, b.path));
}

export function describeChanges(changes: readonly Change[]): Summary['changes'] {
  const summary: Summary['changes']['summary'] = {};
  for (const category of FILE_CATEGORIES) {
    const count = changes.filter((change) => change.category === category).length;
    if (count > 0) summary[category] = count;
  }
  return { files: changes.map(describeFile), summary };
}

function describeFile(change: Change): ChangedFile {
  return {
    path: change.path,
    category: change.category,
    operations: OPERATIONS.filter((operation) => change.operations.includes(operation)),
    editCount: change.edits,
    editSummary: editSummary(change),
    added: change.added,
    removed: change.removed,
    ...(change.last.ignored && { ignored: true }),
  };
}

function editSummary({ added, removed, edits, functions, last, category }: Change): string {
  if (last.deleted) return 'deleted';
  const size = `+${added} -${removed} in ${counted(edits, 'edit')}`;
  if (functions.length === 0 || category === 'docs') return size;
  const named = functions.slice(0, FUNCTIONS_NAMED).join(', ');
  return `${size}: ${named}${functions.length > FUNCTIONS_NAMED ? ', …' : ''}`;
}
