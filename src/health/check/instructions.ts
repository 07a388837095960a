import { posix } from 'node:path';
import { isInstructionFile } from '../../agents/instruction-files.js';
import { counted } from '../../base/text.js';
import { trackedFiles } from '../../git/work-tree.js';
import { ok, warn, type Diagnostic } from '../runner.js';
import type { Inspection, ProjectFiles } from './inspection.js';

/** About 5,000 tokens, paid with every request. */
const MOST_CHARACTERS = 20_000;
const CHARACTERS_PER_TOKEN = 4;
const IMPORT = /(?<=^|\s)@([\w.-][\w./-]*\.md)\b/g;

export async function checkInstructions({ files }: Inspection): Promise<Diagnostic[]> {
  const paths = (await trackedFiles(files.root)).filter(isInstructionFile);
  const sized = paths.map((path) => ({ path, size: sizeWithImports(files, path, new Set()) }));
  const findings = sized
    .filter(({ size }) => size > MOST_CHARACTERS)
    .map(({ path, size }) =>
      warn(
        `${path} adds about ${tokensIn(size)} tokens to every request.`,
        `Cut it below ${tokensIn(MOST_CHARACTERS)}. What only some tasks need can be a learning: backstory learn add`,
      ),
    );
  if (findings.length > 0) return findings;
  if (paths.length === 0) return [ok('There is no instruction file.')];
  const largest = Math.max(...sized.map(({ size }) => size));
  return [ok(`${counted(paths.length, 'file')}, of at most about ${tokensIn(largest)} tokens.`)];
}

function sizeWithImports(files: ProjectFiles, path: string, seen: Set<string>): number {
  if (seen.has(path) || path.startsWith('..')) return 0;
  seen.add(path);
  const text = files.text(path) ?? '';
  const imported = [...text.matchAll(IMPORT)].map(([, name = '']) =>
    posix.join(posix.dirname(path), name),
  );
  return imported.reduce((sum, each) => sum + sizeWithImports(files, each, seen), text.length);
}

function tokensIn(characters: number): string {
  return Math.ceil(characters / CHARACTERS_PER_TOKEN).toLocaleString('en');
}
