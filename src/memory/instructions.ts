import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { COMMON_INSTRUCTIONS, INSTRUCTION_FILES } from '../agents/instruction-files.js';
import { withBlock } from '../agents/settings/marked-block.js';
import { isWithin } from '../base/portable-paths.js';
import { readIfPresent } from '../base/private-files.js';
import { compareText, oneLine, printable } from '../base/text.js';
import { applyChange, isLink, readUserFile, type UserFileChange } from '../base/user-files.js';
import { SEVERITIES } from '../store/memory/fields.js';
import type { Learning } from '../store/memory/learning.js';

export interface InstructionChange {
  /** From the checkout's root. */
  path: string;
  diff: string;
}

export interface InstructionOptions {
  dryRun?: boolean;
  /** Make every agent's file, and not only those of the agents in use. */
  all?: boolean;
}

const USAGE_NOTE = [
  '## Team memory',
  '',
  'Backstory keeps what agents did and learned in this repository.',
  '',
  '- Before unfamiliar work: `backstory search "<words>"` and `backstory query --file <path>`.',
  '- To keep what the next agent should know: `backstory learn add "<text>"`. A person reviews it.',
  '- Open work is in `backstory work list`. A commit whose subject starts with `<job id>:` closes that job.',
];

/** Keeps a block with these rules in each instruction file. With none, it takes the block out. */
export function writeRules(
  workTree: string,
  rules: readonly Learning[],
  options: InstructionOptions,
) {
  const rank = ({ severity }: Learning) => SEVERITIES.indexOf(severity);
  const items = rules
    .toSorted((a, b) => rank(b) - rank(a) || compareText(a.createdAt + a.id, b.createdAt + b.id))
    .map(ruleItem);
  const heading = [
    '## Team rules',
    '',
    'Written by `backstory rules`. Change them with `backstory learn edit <id>`.',
    '',
  ];
  return writeBlock(
    workTree,
    'rules',
    items.length > 0 ? [...heading, ...items] : undefined,
    options,
  );
}

export function addUsageNote(workTree: string, options: InstructionOptions): InstructionChange[] {
  return writeBlock(workTree, 'usage', USAGE_NOTE, options);
}

export function removeUsageNote(
  workTree: string,
  options: InstructionOptions,
): InstructionChange[] {
  return writeBlock(workTree, 'usage', undefined, options);
}

function ruleItem({ id, text, paths }: Learning): string {
  const where =
    paths.length > 0
      ? `In ${paths.map((path) => `\`${oneLine(path).replaceAll('`', '')}\``).join(', ')}: `
      : '';
  return `- ${inert(where + printable(text))
    .replaceAll('\n', '\n  ')
    .replace(/ +$/gm, '')} (${id})`;
}

/** A rule must not end the block or hide text, and agents read `@path` as "include that file". */
function inert(text: string): string {
  const isCode = (position: number) => position % 2 === 1;
  return text
    .replaceAll('<!--', '&lt;!--')
    .split(/(`[^`\n]+`)/)
    .map((part, position) => (isCode(position) ? part : part.replace(/(?<!\w)@[^\s`]+/g, '`$&`')))
    .join('');
}

/** Every file is read before any is written, so a bad one changes nothing. */
function writeBlock(
  workTree: string,
  name: string,
  lines: readonly string[] | undefined,
  options: InstructionOptions,
) {
  const changes = new Map<string, UserFileChange & { shown: string }>();
  for (const { path: shown, madeWith, preamble = '' } of INSTRUCTION_FILES) {
    const path = join(workTree, shown);
    // A link to another of these is kept up through that one. One that leaves the checkout is not ours.
    if (isLink(path) && !existsSync(path)) continue;
    const real = existsSync(path) ? realpathSync(path) : path;
    if (changes.has(real) || !isWithin(workTree, real)) continue;

    if (!lines && !readIfPresent(real)?.includes(`backstory:${name}:`)) continue;
    const before = readUserFile(path, shown);
    const isWanted =
      madeWith !== undefined && (options.all === true || existsSync(join(workTree, madeWith)));
    if (before === undefined && !(lines && isWanted)) continue;
    const importsCommon =
      before?.split(/\s+/).includes(`@${COMMON_INSTRUCTIONS}`) && shown !== COMMON_INSTRUCTIONS;
    const text = withBlock(before ?? preamble, name, importsCommon ? undefined : lines, shown);
    const heldOnlyOurs = text !== before && text === preamble && !isLink(path);
    changes.set(real, { shown, path, before, after: heldOnlyOurs ? undefined : text });
  }

  const changed = [...changes.values()].filter(({ before, after }) => before !== after);
  if (!options.dryRun) changed.forEach(applyChange);
  return changed.map(({ shown, before, after }) => diffOf(shown, before, after));
}

export function diffOf(path: string, before = '', after = ''): InstructionChange {
  const format = { context: 2, headerOptions: FILE_HEADERS_ONLY };
  const diff = createTwoFilesPatch(
    `a/${path}`,
    `b/${path}`,
    before,
    after,
    undefined,
    undefined,
    format,
  );
  return { path, diff };
}
