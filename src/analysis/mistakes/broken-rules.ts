import type { EventOf, SessionEvent } from '../../events/schema.js';
import { callName } from '../../shell/kinds/calls.js';
import { segmentKinds } from '../../shell/kinds/classify.js';
import { PROGRAM_KINDS } from '../../shell/kinds/programs.js';
import { doesWork } from '../../shell/kinds/work.js';
import { parseCommand } from '../../shell/parse.js';
import { categoryOf } from '../summary/categories.js';
import { type LintFinding, lintFindings } from './lint-findings.js';
import type { Cure, Sighting } from './sighting.js';

const HUNK = /^@@ -(\d+)/;
/** Edits above a finding move it by a few lines. */
const LINES_AWAY = 2;
const LONGEST_EXAMPLE = 100;
const SUPPRESSION = /nolint|noqa|nosec|-(?:disable|ignore)|:disable|ignore:|suppress|allow\(/i;

/** The lint rules that a command found broken in the session's own work. */
export function brokenRules(
  run: EventOf<'command'>,
  before: readonly SessionEvent[],
  after: readonly SessionEvent[],
): Sighting[] {
  // A commit hook or a task of any name may lint, but a test's failure has the same form.
  const mayLint = run.kinds.includes('lint') || (run.failed && !run.kinds.includes('test'));
  const findings = mayLint && run.output ? lintFindings(run.output) : [];
  if (findings.length === 0) return [];
  const working = parseCommand(run).filter(doesWork);
  const linter = working.findLast((each) => segmentKinds(each).includes('lint')) ?? working.at(-1);
  // With nothing at work, it is an old log. A type checker's codes are compile failures.
  if (!linter || PROGRAM_KINDS.get(linter.program) === 'build') return [];

  const edited = before.flatMap((event) => (event.kind === 'edit' ? event.path : []));
  // A finding in a file that the session left alone was there before it.
  const isOwn = ({ file }: LintFinding) =>
    !file || edited.length === 0 || edited.some((path) => isSameFile(path, file));
  const byRule = new Map(
    findings
      .filter(isOwn)
      .reverse()
      .map((each) => [each.rule, each]),
  );
  return [...byRule.values()].map((finding) => ({
    kind: 'lint',
    key: `lint ${finding.rule}`,
    event: run.id,
    at: run.at,
    subject: finding.rule,
    call: callName(linter),
    message: finding.message,
    // A count of findings names no file.
    file: finding.file ?? edited.findLast((path) => ['source', 'test'].includes(categoryOf(path))),
    cure: cureOf(finding, after),
  }));
}

/** Linters name a file from a package's folder, or from the root of the disk. */
function isSameFile(path: string, named: string): boolean {
  return `/${path}`.endsWith(`/${named}`) || named.endsWith(`/${path}`);
}

/** A change to that very line, after which the linter passed. */
function cureOf({ file, line }: LintFinding, after: readonly SessionEvent[]): Cure | undefined {
  const next = after.findIndex((event) => event.kind === 'command' && event.verdicts?.lint);
  const rerun = after[next];
  if (!file || !line || rerun?.kind !== 'command' || rerun.verdicts?.lint !== 'passed')
    return undefined;
  const edit = after
    .slice(0, next)
    .find((event) => event.kind === 'edit' && isSameFile(event.path, file));
  const change = edit?.kind === 'edit' ? changedLine(edit.patch ?? '') : undefined;
  if (!change || Math.abs(change.line - line) > LINES_AWAY || SUPPRESSION.test(change.to))
    return undefined;
  const advice = `write \`${change.to}\`, not \`${change.from}\``;
  return { advice, key: advice, isExplained: true };
}

/** Undefined unless the patch replaces one short line by another. */
function changedLine(patch: string): { line: number; from: string; to: string } | undefined {
  const [header = '', ...lines] = patch.split('\n');
  const marked = (mark: string) =>
    lines.filter((line) => line.startsWith(mark)).map((line) => line.slice(1).trim());
  const [removed, added] = [marked('-'), marked('+')];
  const [[from = ''], [to = '']] = [removed, added];
  const isQuotable = (text: string) =>
    text.length > 3 && text.length <= LONGEST_EXAMPLE && !text.includes('`');
  if (removed.length !== 1 || added.length !== 1 || ![from, to].every(isQuotable)) return undefined;
  const line = Number(HUNK.exec(header)?.[1]) + lines.findIndex((each) => each.startsWith('-'));
  return line > 0 ? { line, from, to } : undefined;
}
