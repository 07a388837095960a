import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ITEM_ID, itemSlug, learningId } from '../analysis/drafts/item-id.js';
import { choice } from '../base/choice.js';
import { BackstoryError } from '../base/errors.js';
import { replaceFile } from '../base/private-files.js';
import { oneLine } from '../base/text.js';
import {
  type Fields,
  type Guard,
  LEARNING_STATUSES,
  MAX_LABEL_LENGTH,
} from '../store/memory/fields.js';
import { contentOf, type Learning, type Scope } from '../store/memory/learning.js';
import type { ItemChange } from '../store/memory/store.js';
import type { Tombstones } from '../store/tombstones.js';
import { MemoryContext } from './context.js';
import type { GuardTrial } from './guards/trial.js';
import { fieldsFrom } from './input.js';
import { type Learnings, unanchored } from './learnings.js';
import { learningMarkdown, parseLearnings, type WrittenLearning } from './markdown.js';
import { fitsBudget } from './recall/injection.js';
import { CheckoutFiles } from './staleness.js';

export interface LearningsImport {
  added: string[];
  updated: string[];
  unchanged: string[];
  warnings: string[];
  /** By id, for new guards. */
  wouldHaveStopped?: Record<string, GuardTrial>;
}

const MARKDOWN = /\.(md|markdown)$/i;

/** A path that ends in .md gets them all. Any other is a folder, which gets a file for each. */
export function exportLearnings(learnings: readonly Learning[], path: string): void {
  const files = MARKDOWN.test(path)
    ? [{ file: path, content: learnings.map(learningMarkdown).join('\n') }]
    : learnings.map((each) => ({
        file: join(path, `${each.id}.md`),
        content: learningMarkdown(each),
      }));
  mkdirSync(MARKDOWN.test(path) ? dirname(path) : path, { recursive: true });
  for (const { file, content } of files) replaceFile(file, content);
}

/** A file, or the Markdown files in a folder. */
export function readLearningFiles(path: string): WrittenLearning[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new BackstoryError(`${path} does not exist.`);
  const names = stats.isDirectory()
    ? readdirSync(path, { recursive: true, encoding: 'utf8' })
    : undefined;
  const files = names
    ?.filter((name) => MARKDOWN.test(name) && !/(^|\/)\./.test(name))
    .sort()
    .map((name) => join(path, name)) ?? [path];
  return files.flatMap((file) => parseLearnings(decode(readFileSync(file), file), file));
}

/** All or nothing. What an agent imports is a draft, and changes no learning that exists. */
export async function importLearnings(
  learnings: Learnings,
  tombstones: Tombstones,
  written: readonly WrittenLearning[],
  {
    scope = 'project',
    dryRun = false,
    onGuard,
  }: { scope?: Scope; dryRun?: boolean; onGuard?: (id: string, guard: Guard) => void },
): Promise<LearningsImport> {
  const { context } = learnings;
  const known = await learnings.inTier(scope);
  const result: LearningsImport = { added: [], updated: [], unchanged: [], warnings: [] };
  const changes = new Map<string, ItemChange>();
  const checkout = await CheckoutFiles.of(context.repository);
  const placeFor = await learnings.placer(scope, known);
  for (const entry of written) {
    const fields = await fieldsOf(learnings, entry, scope, checkout);
    const named = entry.id?.startsWith('L') && ITEM_ID.test(entry.id) ? entry.id : undefined;
    const id = named ?? (await placeFor(fields.text ?? '')).id;
    result.warnings.push(
      ...entry.unknown.map((key) => `${entry.place}: "${key}" means nothing here, and is ignored.`),
    );
    if (await tombstones.of(itemSlug(id))) {
      result.warnings.push(`${entry.place}: ${id} was purged, and is left out.`);
      continue;
    }
    const existing = known.find((each) => each.id === id);
    const set = existing
      ? differences(existing, fields)
      : asNew(fields, context.user, context.agent !== undefined);
    const isChange = Object.keys(set).length > 0;
    const isRefused = isChange && existing !== undefined && context.agent !== undefined;
    if (isRefused) result.warnings.push(`${entry.place}: only a person may change ${id}.`);
    if (changes.has(id) || !isChange || isRefused) {
      result.unchanged.push(id);
      continue;
    }
    result[existing ? 'updated' : 'added'].push(id);
    changes.set(id, { id, action: 'import', set });
    if (set.guard) onGuard?.(id, set.guard);
  }
  if (!dryRun && changes.size > 0) await (await context.store(scope)).change([...changes.values()]);
  return result;
}

/** An agent is given only whole learnings, within a budget. */
export function lengthWarnings(
  written: readonly WrittenLearning[],
  { config, user }: MemoryContext,
  isSplit = false,
): string[] {
  const { budget } = config.memory;
  const step = isSplit
    ? `Shorten it.`
    : 'To make one learning of each rule in it, import it with --split.';
  return written
    .filter(
      ({ text }) =>
        !fitsBudget({ id: learningId(text), kind: 'memory', author: user, text }, budget),
    )
    .map(
      ({ place, text }) =>
        `${place}: "${oneLine(text, 40)}" has ${text.trim().length} characters, and no agent can be given more than ${budget} at once, so only search finds it. ${step}`,
    );
}

async function fieldsOf(
  { context }: Learnings,
  entry: WrittenLearning,
  scope: Scope,
  checkout: CheckoutFiles,
): Promise<Fields> {
  try {
    const fields = await fieldsFrom(context, entry, {
      from: context.repository.directory,
      checkout,
    });
    if (entry.status) fields.status = choice('status', entry.status, LEARNING_STATUSES);
    if (entry.author)
      fields.author = (await context.redact())(entry.author).slice(0, MAX_LABEL_LENGTH);
    return scope === 'global' ? unanchored(fields) : fields;
  } catch (error) {
    if (!(error instanceof BackstoryError)) throw error;
    throw new BackstoryError(
      `${entry.place}: ${error.message}`,
      `${error.nextStep ?? ''} Nothing was changed.`.trim(),
    );
  }
}

function asNew(fields: Fields, author: string, isAgent: boolean): Fields {
  const set: Fields = { kind: 'memory', status: 'active', author, origin: 'import', ...fields };
  return isAgent ? { ...set, status: 'draft', origin: 'agent', author } : set;
}

function differences(existing: Learning, { basis, ...fields }: Fields): Fields {
  const current: Record<string, unknown> = { ...contentOf(existing), status: existing.status };
  const changed = Object.entries(fields).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(current[name]),
  );
  const set: Fields = Object.fromEntries(changed);
  return set.paths ? { ...set, basis } : set;
}

function decode(bytes: Buffer, name: string): string {
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    if (!text.includes('\0')) return text;
  } catch {
    // Said below.
  }
  throw new BackstoryError(`${name} is not UTF-8 text.`, 'Save it as UTF-8. Nothing was changed.');
}
