import { counted, oneLine } from '../base/text.js';
import type { SandboxList } from '../sandbox/engines.js';
import type { Gap } from '../sandbox/provenance.js';
import type { PulledSandbox, PullResult } from '../sandbox/pull.js';
import { elsewhereLines, failureWarnings, importLines } from './import.js';
import { columns, indented } from './layout.js';
import { byteSize } from './values.js';

const GAPS_NAMED = 20;

export function sandboxLines({ sandboxes, unavailable }: SandboxList): string[] {
  if (sandboxes.length === 0) {
    const missing = unavailable.filter(({ installed }) => !installed).map(({ problem }) => problem);
    return ['Found no containers or sandboxes.', ...missing];
  }
  const rows = sandboxes.map(({ kind, name, state, runs, workspaces }) =>
    [kind, name, state, runs, workspaces.join(', ')].map((cell) => oneLine(cell)),
  );
  return columns(rows);
}

export function pullWarnings({ failed, pulled }: PullResult): string[] {
  return [
    ...failed.map(({ kind, name, problem }) => `${kind} ${name}: ${problem}`),
    ...pulled.flatMap((sandbox) => (sandbox.import ? failureWarnings(sandbox.import) : [])),
  ].map((warning) => oneLine(warning));
}

export function pullLines({ complete, pulled, failed }: PullResult): string[] {
  if (pulled.length + failed.length === 0) return ['Found no sandboxes.'];
  const blocks = pulled.map(sandboxReport);
  if (!complete) blocks.push(['Not everything was rescued.']);
  return blocks.flatMap((lines) => ['', ...lines]).slice(1);
}

function sandboxReport(sandbox: PulledSandbox): string[] {
  const { kind, name, folder, files, checkouts, gaps, import: imported } = sandbox;
  const size = byteSize(files.reduce((sum, { bytes }) => sum + bytes, 0));
  const lines = [
    `Staged ${counted(files.length, 'file')} (${size}) of ${kind} ${oneLine(name)} in:`,
    `  ${folder}`,
    ...checkouts.flatMap(({ path, diff }) =>
      diff ? `The uncommitted changes of ${oneLine(path)} are there, in ${diff}.` : [],
    ),
    ...gapLines(
      'Could not be staged:',
      gaps.filter(({ lost }) => lost),
    ),
    ...gapLines(
      'Gaps:',
      gaps.filter(({ lost }) => !lost),
    ),
  ];
  if (!imported) return [...lines, 'Import it with: backstory import <that folder>'];
  const hasAny = imported.imported + imported.updated + imported.unchanged > 0;
  return [
    ...lines,
    ...(hasAny ? importLines(imported) : ['Imported no sessions.']),
    ...elsewhereLines(imported),
  ];
}

function gapLines(title: string, gaps: readonly Gap[]): string[] {
  if (gaps.length === 0) return [];
  const named = gaps.slice(0, GAPS_NAMED).map(({ what, why }) => oneLine(`${what}: ${why}`));
  const more = gaps.length - named.length;
  return [
    title,
    ...indented(more > 0 ? [...named, `And ${more} more, in provenance.json.`] : named),
  ];
}
