/** A learning's values as people type them. */
import { UsageError } from '../base/errors.js';
import { MAX_TEXT_LENGTH } from '../store/memory/fields.js';

/** What is left out stays as it is. An empty list, or "none", takes a value away. */
export interface LearningInput {
  text?: string;
  kind?: string;
  /** Each may hold several, with commas between them. So may `paths` and `denyPaths`. */
  tags?: readonly string[];
  category?: string;
  severity?: string;
  /** Paths, folders or globs, from the directory that was opened. */
  paths?: readonly string[];
  /** A date, or a span such as "30 days". */
  expires?: string;
  /** The error line that it is the fix for. */
  error?: string;
  /** Patterns, as for a guard. It is given when such a command is about to run. */
  onCommands?: readonly string[];
  /** A phrase that says when it applies. */
  when?: string;
  /** Stop the first call that its commands or paths fit, so that the agent reads it in time. */
  hold?: boolean;
  denyCommands?: readonly string[];
  denyPaths?: readonly string[];
  /** The guard only warns. */
  warn?: boolean;
}

const NOTHING = /^(|none|never)$/i;

export function checkedText(text: string): string {
  const trimmed = text.replace(/\r\n?/g, '\n').trim();
  if (trimmed === '') throw new UsageError('The text is empty.');
  if (trimmed.length <= MAX_TEXT_LENGTH) return trimmed;
  throw new UsageError(
    `The text has ${trimmed.length} characters, and the limit is ${MAX_TEXT_LENGTH}.`,
  );
}

export function tagOf(text: string): string {
  return text.trim().normalize().toLowerCase().replace(/^#/, '');
}

/** A comma inside braces or brackets is part of a glob. */
export function splitAtCommas(values: readonly string[]): string[] {
  return values
    .flatMap((value) => value.match(/(?:\{(?:\{[^{}]*\}|[^{}])*\}|\[[^[\]]*\]|[^,])+/g) ?? [])
    .map((each) => each.trim())
    .filter(isSomething);
}

export function isSomething(value: string): boolean {
  return !NOTHING.test(value.trim());
}
