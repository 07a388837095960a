import { isTelling } from '../../events/line-key.js';
import { linesBefore, type BlamedLine } from '../../git/blame.js';
import type { Repository } from '../../git/repository.js';
import { KeyedText } from './keyed-text.js';
import type { LineLinks } from './match.js';
import type { Subject } from './subject.js';

/**
 * An overwrite holds a file's old lines too. If its commit also reformatted them, blame takes them
 * for new, and only the file before that commit shows that they are not.
 */
export async function unlinkReformatted(
  repository: Repository,
  { content }: Subject,
  blamed: readonly BlamedLine[],
  links: LineLinks,
): Promise<void> {
  const texts = new Map<string, string>();
  for (const [position, writing] of links) {
    const previous = blamed[position]?.previous;
    if (writing.kind !== 'patch' || !writing.overwrites || !previous) continue;
    const before =
      texts.get(previous) ?? new KeyedText(await linesBefore(repository, previous)).text;
    texts.set(previous, before);
    const key = content.keys[position] ?? '';
    const withNeighbours = content.keys.slice(Math.max(0, position - 1), position + 2).join('');
    if (before.includes(isTelling(key) ? key : withNeighbours)) links.delete(position);
  }
}
