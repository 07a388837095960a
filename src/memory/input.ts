/** Turns what a person or an agent typed into fields that may be stored. */
import { isAbsolute, posix, relative, resolve, sep } from 'node:path';
import { CATEGORIES } from '../analysis/drafts/draft.js';
import { signatureOf } from '../analysis/loops/signature.js';
import { choice } from '../base/choice.js';
import { UsageError } from '../base/errors.js';
import { alternativesOf, MOST_ALTERNATIVES } from '../base/glob/choices.js';
import { isGlob } from '../base/glob/path-pattern.js';
import { distinct } from '../base/groups.js';
import { parseUntil } from '../base/since.js';
import { oneLine } from '../base/text.js';
import {
  type Fields,
  type Guard,
  LEARNING_KINDS,
  MAX_LABEL_LENGTH,
  MAX_LIST_LENGTH,
  SEVERITIES,
} from '../store/memory/fields.js';
import type { Learning } from '../store/memory/learning.js';
import type { MemoryContext } from './context.js';
import { refuseIfTooBroad } from './guards/breadth.js';
import { refuseIfItStoppedAllWork } from './guards/trial.js';
import { basisOf, CheckoutFiles } from './staleness.js';
import {
  checkedText,
  isSomething,
  type LearningInput,
  splitAtCommas,
  tagOf,
} from './typed-values.js';

interface Setting {
  current?: Learning;
  /** The directory that paths start from. */
  from?: string;
  /** Spares listing the files again for each of many learnings. */
  checkout?: CheckoutFiles;
  /** The guard that `current` has is about to come into force. */
  activates?: boolean;
}

/** It starts with a dot, or has `.` or `..` for a name. */
const DOTTED = /^\.|\/\.\.?(?:\/|$)/;

export async function fieldsFrom(
  context: MemoryContext,
  input: LearningInput,
  { current, from = context.repository.cwd, checkout, activates }: Setting = {},
): Promise<Fields> {
  const redact = await context.redact();
  const labels = (name: string, values: readonly string[]) => checkedList(name, values.map(redact));
  const patterns = (name: string, values: readonly string[]) =>
    labels(
      name,
      splitAtCommas(values).map((pattern) => checkedPattern(fromRoot(context, from, pattern))),
    );
  const { text, kind, tags, category, severity, paths, expires, error } = input;

  const fields: Fields = {};
  if (text !== undefined) fields.text = checkedText(redact(text));
  if (kind !== undefined) fields.kind = choice('kind', kind, LEARNING_KINDS);
  if (severity !== undefined) fields.severity = choice('severity', severity, SEVERITIES);
  if (category !== undefined)
    fields.category = unlessNothing(category, () => choice('category', category, CATEGORIES));
  if (expires !== undefined)
    fields.expires = unlessNothing(expires, () => parseUntil(expires).toISOString());
  if (error !== undefined)
    fields.signature = unlessNothing(error, () => checkedSignature(redact(error)));
  if (tags) fields.tags = labels('tags', splitAtCommas(tags).map(tagOf));
  if (paths) fields.paths = patterns('paths', paths);
  if (fields.paths) {
    fields.basis = basisOf(checkout ?? (await CheckoutFiles.of(context.repository)), fields.paths);
  }

  const commandPatterns = (values: readonly string[]) =>
    labels('commands', values.map((each) => each.trim()).filter(isSomething));
  const { onCommands, when, hold } = input;
  if (onCommands) fields.onCommands = commandPatterns(onCommands);
  if (when !== undefined)
    fields.when = labels('phrases', [oneLine(when)].filter(isSomething))[0] ?? null;
  if (hold !== undefined) fields.hold = hold;
  if (hold ?? (current?.hold && (onCommands ?? paths))) checkHold({ ...current, ...fields });

  const { denyCommands, denyPaths, warn } = input;
  if (denyCommands ?? denyPaths ?? warn !== undefined) {
    const commands = denyCommands && commandPatterns(denyCommands);
    fields.guard = guardOf(
      { commands, paths: denyPaths && patterns('paths', denyPaths), warn },
      current?.guard,
    );
  }
  const guard = fields.guard === undefined && activates ? current?.guard : fields.guard;
  if (guard) await checkGuard(context, guard);
  return withKindOfGuard(fields, current);
}

function checkHold({ onCommands = [], paths = [] }: Pick<Fields, 'onCommands' | 'paths'>): void {
  if (onCommands.length + paths.length > 0) return;
  throw new UsageError(
    'A hold needs --on-command or --paths, since a trigger that is inferred never stops a call.',
    'Name one, or give --no-hold.',
  );
}

async function checkGuard(context: MemoryContext, guard: Guard): Promise<void> {
  refuseIfTooBroad(guard);
  const recorded = await context.recordedActions?.();
  if (recorded) refuseIfItStoppedAllWork(guard, recorded);
}

/** A new guard makes a learning a rule, unless another kind is asked for. */
function withKindOfGuard(fields: Fields, current: Setting['current']): Fields {
  if (fields.guard && fields.kind === undefined && current?.kind !== 'rule') fields.kind = 'rule';
  const guard = fields.guard === undefined ? current?.guard : fields.guard;
  if (guard && (fields.kind ?? current?.kind) !== 'rule')
    throw new UsageError('Only a rule can have a guard.');
  return fields;
}

function checkedPattern(pattern: string): string {
  // The pattern as typed is one of them.
  if (alternativesOf(pattern, MOST_ALTERNATIVES + 1).length <= MOST_ALTERNATIVES + 1)
    return pattern;
  throw new UsageError(
    `${pattern} has more than ${MOST_ALTERNATIVES} choices.`,
    'Use * or a set such as [a-z], or give several patterns.',
  );
}

function unlessNothing<Value>(given: string, parse: () => Value): Value | null {
  return isSomething(given) ? parse() : null;
}

function checkedList(name: string, values: readonly string[]): string[] {
  if (values.length > MAX_LIST_LENGTH || values.some(({ length }) => length > MAX_LABEL_LENGTH)) {
    throw new UsageError(
      `A learning takes at most ${MAX_LIST_LENGTH} ${name}, of ${MAX_LABEL_LENGTH} characters each.`,
    );
  }
  return distinct(values);
}

function checkedSignature(line: string): string {
  const signature = signatureOf(line);
  if (signature) return signature;
  throw new UsageError(
    `"${line}" has too few words to tell one error from another.`,
    'Give the whole line.',
  );
}

function guardOf(
  given: Partial<Omit<Guard, 'action'>> & { warn?: boolean },
  current?: Guard | null,
) {
  const { commands = current?.commands ?? [], paths = current?.paths ?? [] } = given;
  const warns = given.warn ?? current?.action === 'warn';
  if (commands.length + paths.length > 0)
    return { action: warns ? 'warn' : 'deny', commands, paths } as const;
  if (given.warn) throw new UsageError('--warn needs --deny-command or --deny-path.');
  return null;
}

export function fromRoot(
  { repository: { workTree } }: MemoryContext,
  from: string,
  pattern: string,
): string {
  // A backslash is a Windows path's slash, except in the `\[id\]` that a shell completes a name to.
  const unescaped = pattern.replace(/\\([[(])([^\\]*)\\([\])])/g, '$1$2$3');
  const typed = unescaped.replaceAll('\\', '/');
  if (!workTree || (from === workTree && !isAbsolute(typed) && !DOTTED.test(typed))) return typed;
  const path = posix.normalize(relative(workTree, resolve(from, typed)).split(sep).join('/'));
  if (path === '..' || path.startsWith('../'))
    throw new UsageError(`${pattern} is outside the repository.`);
  if (path === '.') return '**';
  // As at the root, a bare glob reaches any depth below the directory.
  const isBareGlob = from !== workTree && !typed.includes('/') && isGlob(typed);
  return isBareGlob ? `${posix.dirname(path)}/**/${typed}` : path;
}
