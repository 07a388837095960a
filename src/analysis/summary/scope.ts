import { compareText, oneLine } from '../../base/text.js';
import { subjectOf } from './categories.js';
import type { Change } from './changes.js';
import { areasOf, hasGenericName } from './paths.js';
import type { FileCategory } from './schema.js';

const MOST_AREAS = 8;
const NAME_LIMIT = 60;
const AREA_OF_CATEGORY: Partial<Record<FileCategory, string>> = {
  config: 'config',
  docs: 'docs',
  migration: 'migrations',
  infra: 'infra',
  deps: 'dependencies',
};

function areaOf({ path, category }: Change): string | undefined {
  if (category !== 'source' && category !== 'test') return AREA_OF_CATEGORY[category];
  const subject = subjectOf(path).replace(/\..*/s, '');
  return areasOf(path).at(-1) ?? (hasGenericName(subject) ? undefined : subject);
}

/** The areas that were changed: those of the source first, then by their number of files. */
export function scopeOf(changes: readonly Change[]): string[] {
  const hasSource = changes.some(({ category }) => category === 'source');
  const areas = new Map<string, { sources: number; files: number }>();
  for (const change of changes) {
    // Tests follow their source, and their own folders would only add noise.
    if (hasSource && change.category === 'test') continue;
    const name = oneLine(areaOf(change) ?? '', NAME_LIMIT).toLowerCase();
    if (name === '') continue;
    const area = areas.get(name) ?? { sources: 0, files: 0 };
    areas.set(name, area);
    area.files += 1;
    if (change.category === 'source') area.sources += 1;
  }
  return [...areas]
    .sort(
      ([nameA, a], [nameB, b]) =>
        b.sources - a.sources || b.files - a.files || compareText(nameA, nameB),
    )
    .slice(0, MOST_AREAS)
    .map(([name]) => name);
}
