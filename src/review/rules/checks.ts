/** What the sessions' test runs and builds say, with the branch judged as a whole. */
import { testSelection, testsPassed } from '../../analysis/checks/test-selection.js';
import { testedBy } from '../../analysis/summary/categories.js';
import { addsInlineTest } from '../../analysis/summary/patches.js';
import { counted } from '../../base/text.js';
import type { EventOf } from '../../events/schema.js';
import type { BranchEvent, Evidence, ReviewedFile } from '../evidence.js';
import { keyOf } from '../links/line-key.js';
import { quoted, type Rule } from './rule.js';

export type Run = EventOf<'command'> & BranchEvent;

/** Their test runners compile first, so a passing run is also a build. */
const COMPILED_BY_TESTS = /\.(go|rs|java|kt|scala|cs|fs|swift|c|cc|cpp|h|hpp|hs|zig)$/;
const TYPE_CHECKED = /\.[cm]?tsx?$/;
const COMMENT = /^\s*(\/\/|\/\*|\*[ /]|\*$|#( |$)|-- |$)/;
/** A smaller change, such as a renamed import, calls for no test of its own. */
const FEWEST_LINES_FOR_A_TEST = 3;

export function runsOf(events: readonly BranchEvent[], kind: 'test' | 'build'): Run[] {
  return events.filter(
    (event): event is Run => event.kind === 'command' && event.kinds.includes(kind),
  );
}

/** False while a failure stands that no later run of those tests has cleared. Null when unknown. */
export function testVerdict(events: readonly BranchEvent[], lastEditAt = ''): boolean | null {
  const judged = runsOf(events, 'test').filter(({ verdicts }) => verdicts?.test);
  const runs = judged.map(({ command, at, verdicts }) => ({
    ...testSelection(command),
    at,
    passed: verdicts?.test === 'passed',
  }));
  return testsPassed(runs, lastEditAt);
}

function codeOf({ files }: Evidence, ...categories: ReviewedFile['category'][]): ReviewedFile[] {
  return files.filter(({ category }) => categories.includes(category));
}

/** The last edit to one of these files that can have changed what it does. */
function lastEdit({ timeline }: Evidence, files: readonly ReviewedFile[]) {
  const byPath = new Map(
    files.flatMap((file) => [file.path, file.oldPath].map((path) => [path, file] as const)),
  );
  const event = timeline.findLast(
    (each) => each.kind === 'edit' && byPath.has(each.path) && changesBehaviour(each),
  );
  return event?.kind === 'edit' ? { event, file: byPath.get(event.path) } : undefined;
}

function changesBehaviour({ patch }: EventOf<'edit'>): boolean {
  if (!patch) return true;
  const side = (sign: string) =>
    patch
      .split('\n')
      .filter((line) => line.startsWith(sign) && !COMMENT.test(line.slice(1)))
      .map((line) => line.slice(1).trimEnd())
      .join('\n');
  return side('+') !== side('-');
}

export const testsNotRun: Rule = {
  id: 'tests-not-run',
  description: 'Code changed, and no session ran the tests.',
  level: 'warning',
  check(evidence) {
    const code = codeOf(evidence, 'source', 'test', 'migration');
    if (
      code.length === 0 ||
      evidence.sessions.length === 0 ||
      runsOf(evidence.timeline, 'test').length > 0
    )
      return [];
    return [
      {
        file: code[0],
        ...lastEdit(evidence, code),
        message: `No session ran the tests, and ${counted(code.length, 'code file')} changed.`,
      },
    ];
  },
};

export const testsFailing: Rule = {
  id: 'tests-failing',
  description: 'A test run failed, and no later run cleared it.',
  level: 'error',
  check(evidence) {
    const edit = lastEdit(
      evidence,
      codeOf(evidence, 'source', 'test', 'migration', 'config', 'deps'),
    );
    if (testVerdict(evidence.timeline, edit?.event.at) !== false) return [];
    const event = runsOf(evidence.timeline, 'test').findLast(
      ({ verdicts }) => verdicts?.test === 'failed',
    );
    const quote = quoted([event?.command, event?.error].filter(Boolean).join(' → '));
    const named = evidence.files.find(({ path }) => event?.error?.includes(path));
    const before = evidence.timeline.filter(({ at }) => at <= (event?.at ?? ''));
    const file =
      named ??
      lastEdit({ ...evidence, timeline: before }, codeOf(evidence, 'source', 'test'))?.file;
    return [
      { file, event, quote, message: 'The tests failed, and no later run shows them passing.' },
    ];
  },
};

export const testsStale: Rule = {
  id: 'tests-stale',
  description: 'Source in this diff was edited after the last passing run.',
  level: 'warning',
  check(evidence) {
    const edit = lastEdit(evidence, codeOf(evidence, 'source', 'migration'));
    // A run whose result is unknown may well have passed.
    const run = runsOf(evidence.timeline, 'test').at(-1);
    if (!edit || !run || run.verdicts?.test === 'failed' || run.at >= edit.event.at) return [];
    const [position] =
      [...(edit.file?.links ?? [])].find(([, { event }]) => event === edit.event.id) ?? [];
    const line = position === undefined ? undefined : position + 1;
    return [
      {
        ...edit,
        line,
        quote: quoted(run.command),
        message: 'This was edited after the last passing test run.',
      },
    ];
  },
};

export const buildNotVerified: Rule = {
  id: 'build-not-verified',
  description: 'The final code was not built, or its build failed.',
  level: 'note',
  check(evidence) {
    const source = codeOf(evidence, 'source');
    if (source.length === 0 || evidence.sessions.length === 0) return [];
    const edit = lastEdit(evidence, source);
    const builds = runsOf(evidence.timeline, 'build');
    const build = builds.at(-1);
    const isCompiled = source.some(({ path }) => COMPILED_BY_TESTS.test(path));
    const isChecked = source.some(({ path }) => TYPE_CHECKED.test(path));
    if (!build && !isCompiled && !isChecked) return [];

    const hasFailed = build?.verdicts?.build === 'failed';
    const since = [edit?.event.at ?? '', hasFailed ? build.at : ''].sort().at(-1) ?? '';
    const isBuilt = builds.some(({ at, verdicts }) => at >= since && verdicts?.build !== 'failed');
    const isTested = runsOf(evidence.timeline, 'test').some(
      ({ at, verdicts }) => at >= since && verdicts?.test === 'passed',
    );
    if (isBuilt || (isTested && isCompiled && !isChecked)) return [];
    if (!hasFailed)
      return [{ file: source[0], ...edit, message: 'No build ran after the last edit.' }];
    return [
      {
        file: edit?.file,
        event: build,
        quote: quoted(`${build.command} → ${build.error ?? 'failed'}`),
        message: 'The last build failed.',
      },
    ];
  },
};

export const fileWithoutTests: Rule = {
  id: 'file-without-tests',
  description: 'A source file changed, and no test for it did.',
  level: 'note',
  check(evidence) {
    const isTested = testedBy(codeOf(evidence, 'test').map(({ path }) => path));
    return codeOf(evidence, 'source')
      .filter(({ path, status, added, after, before }) => {
        const old = new Set(before.map(keyOf));
        const fresh = added
          .map((position) => after[position] ?? '')
          .filter((line) => !COMMENT.test(line) && !old.has(keyOf(line)));
        const isSubstantial = fresh.length >= (status === 'added' ? 1 : FEWEST_LINES_FOR_A_TEST);
        return (
          isSubstantial &&
          !isTested(path) &&
          !addsInlineTest(fresh.map((line) => `+${line}`).join('\n'))
        );
      })
      .map((file) => ({ file, message: 'No test for this file changed.' }));
  },
};
