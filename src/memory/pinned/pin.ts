/** `rules --pin`: writes the active rules to the file that goes through review. */
import { join } from 'node:path';
import { BackstoryError } from '../../base/errors.js';
import { applyChange, isLink, readUserFile } from '../../base/user-files.js';
import type { Learning } from '../../store/memory/learning.js';
import { MemoryContext } from '../context.js';
import { type InstructionChange, diffOf } from '../instructions.js';
import { PINNED_FILE, parsePinned, pinnedMarkdown } from './file.js';

export interface PinOptions {
  /** By default, the file's setting stays as it is. */
  only?: boolean;
  dryRun?: boolean;
}

export interface PinResult {
  rules: number;
  only: boolean;
  files: InstructionChange[];
  /** The rules that left the file, since someone has retired or removed them. */
  unpinned: Pick<Learning, 'id' | 'text'>[];
}

export interface PinSources {
  context: MemoryContext;
  /** The rules that are active in the refs, and may be published. */
  active: readonly Learning[];
  /** Whether the refs say that a rule has gone. One that they know nothing of stays pinned. */
  hasGone: (id: string) => Promise<boolean>;
}

export async function pinRules(sources: PinSources, options: PinOptions): Promise<PinResult> {
  const { context, active, hasGone } = sources;
  const path = join(context.repository.requireWorkTree(), PINNED_FILE);
  if (isLink(path))
    throw new BackstoryError(
      `${PINNED_FILE} is a link, which git stores without its text.`,
      'Make it a file.',
    );
  const before = readUserFile(path, PINNED_FILE);
  const current = before === undefined ? await context.pinned() : parsePinned(before, PINNED_FILE);

  const rules = new Map<string, Learning>();
  for (const rule of current.rules) if (!(await hasGone(rule.id))) rules.set(rule.id, rule);
  for (const rule of active) rules.set(rule.id, rule);
  const only = options.only ?? current.only;
  const markdown = pinnedMarkdown({ rules: [...rules.values()], only });
  const after = before?.includes('\r\n') ? markdown.replaceAll('\n', '\r\n') : markdown;

  const isNeeded = after !== before && (before !== undefined || rules.size > 0 || only);
  if (isNeeded && !options.dryRun) applyChange({ path, before, after });
  return {
    rules: rules.size,
    only,
    files: isNeeded ? [diffOf(PINNED_FILE, before, after)] : [],
    unpinned: current.rules
      .filter(({ id }) => !rules.has(id))
      .map(({ id, text }) => ({ id, text })),
  };
}
