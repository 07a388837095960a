/** The patch format that OpenAI's models write, whichever agent runs them. */
import { resolveFrom } from '../base/portable-paths.js';
import type { Change, EditObservation, Origin } from '../events/observation.js';

export interface PatchedFile {
  file: string;
  op: EditObservation['op'];
  movedTo?: string;
  change?: Change;
}

// Only \n ends a line here. With the m flag, so would a \u2028 in a file's content.
const FILE_HEADER = /(?<=^|\n)[ \t]*\*\*\* (Add|Update|Delete) File:(.+)/;
const MOVE = /\n\*\*\* Move to:(.+)/;
const NAMED_FILE = /(?<=^|\n)[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.+)/g;

/** Every path that a patch would write or remove. */
export function pathsInPatch(patch: string): string[] {
  return [...patch.matchAll(NAMED_FILE)].map(([, file = '']) => file.trim());
}

export function parseFiles(patch: string): PatchedFile[] {
  const [, ...pieces] = patch.replaceAll('\r\n', '\n').split(FILE_HEADER);
  const files: PatchedFile[] = [];
  while (pieces.length > 0) {
    const [action, name = '', rest = ''] = pieces.splice(0, 3);
    const [body = ''] = rest.split('\n*** End Patch', 1);
    const file = name.trim();
    if (action === 'Delete') files.push({ file, op: 'delete' });
    else if (action === 'Add') {
      files.push({ file, op: 'write', change: { created: linesMarked('+', body) } });
    } else {
      const replacements = body
        .split(/\n@@[^\n]*/)
        .map((chunk) => ({ before: linesMarked(' -', chunk), after: linesMarked(' +', chunk) }))
        .filter(({ before, after }) => before !== after);
      const movedTo = MOVE.exec(body)?.[1]?.trim();
      files.push({ file, op: 'edit', movedTo, change: { replacements } });
    }
  }
  return files;
}

/** Numbered by path, so that ids agree however the files of one call were listed. */
export function observePatch(
  files: readonly PatchedFile[],
  origin: Origin,
  cwd: string | undefined,
): EditObservation[] {
  const pathOf = ({ file }: PatchedFile) => resolveFrom(cwd ?? '/', file);
  return files
    .toSorted((a, b) => (pathOf(a) < pathOf(b) ? -1 : 1))
    .flatMap(({ file, op, movedTo, change }, position): EditObservation[] => {
      const id = `${origin.id}:${position}`;
      const edit = { ...origin, id, kind: 'edit', tool: 'apply_patch', cwd } as const;
      if (!movedTo) return [{ ...edit, file, op, change }];
      return [
        { ...edit, id: `${id}:from`, file, op: 'delete' },
        { ...edit, file: movedTo, op: 'write', change },
      ];
    });
}

function linesMarked(marks: string, chunk: string): string {
  return chunk
    .split('\n')
    .filter((line) => line !== '' && marks.includes(line.charAt(0)))
    .map((line) => `${line.slice(1)}\n`)
    .join('');
}
