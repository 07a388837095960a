/** What the sessions' test runs and builds say, with the branch judged as a whole. */
import { extname } from 'node:path';
import {
  changesCode,
  codeLines,
  differInCode,
  isCode,
} from '../../analysis/checks/code-changes.js';
import { runsOf, testStateIn } from '../../analysis/checks/test-state.js';
import { testedBy } from '../../analysis/summary/categories.js';
import { addsInlineTest } from '../../analysis/summary/patches.js';
import { groupBy } from '../../base/groups.js';
import { counted } from '../../base/text.js';
import { keyOf } from '../../events/line-key.js';
import type { EventOf } from '../../events/schema.js';
import { ecosystemOfFile, mayTest } from '../evidence/bearing.js';
import { callIn } from '../evidence/check-call.js';
import { pathsOnBothSides, type Evidence, type ReviewedFile } from '../evidence/evidence.js';
import { countsIn } from '../story/proof.js';
import { quoted, type Remark, type Rule } from './rule.js';

/** Their test runners compile first, so a passing run is also a build. */
const COMPILED_BY_TESTS = /\.(go|rs|java|kt|scala|cs|fs|swift|c|cc|cpp|h|hpp|hs|zig)$/;
const TYPE_CHECKED = /\.[cm]?tsx?$/;
/** A smaller change, such as a renamed import, calls for no test of its own. */
const FEWEST_LINES_FOR_A_TEST = 3;
/** Beside code that was tested, fewer are mostly a script or a setting. */
const FEWEST_LINES_OF_A_LANGUAGE = 10;
const SOURCE_OR_TEST_FOLDER = /(?:^|\/)(?:src|lib|app|tests?|specs?|__tests__)\//;

const NO_SURROUNDINGS =
  /\b[Mm]issing (?:required )?(?:env\w* |[A-Z]+_[A-Z_]+\b)|\b[A-Z]+_[A-Z_]+ (?:is not set|is required|must be set)|ECONNREFUSED|[Cc]onnection refused|connect to the Docker daemon/;

function codeOf({ files }: Evidence, ...categories: ReviewedFile['category'][]): ReviewedFile[] {
  return files.filter(({ category }) => categories.includes(category));
}

/** The last edit to one of these files that can have changed what it does. */
function lastEdit({ timeline }: Evidence, files: readonly ReviewedFile[]) {
  const byPath = new Map(
    files.flatMap((file) => [file.path, file.oldPath].map((path) => [path, file] as const)),
  );
  const event = timeline.findLast(
    (each) => each.kind === 'edit' && byPath.has(each.path) && changesCode(each),
  );
  return event?.kind === 'edit' ? { event, file: byPath.get(event.path) } : undefined;
}

/** The sessions' answer, for which only their edits to the files of this diff count. */
export function testsOf({ files, timeline }: Evidence) {
  const paths = pathsOnBothSides(files);
  const state = testStateIn(
    timeline.filter((event) => event.kind !== 'edit' || paths.has(event.path)),
  );
  const runOf = (id: string | undefined) =>
    runsOf(timeline, 'test').findLast((run) => run.id === id);
  return { ...state, lastRun: runOf(state.lastRun), failure: runOf(state.failure) };
}

/** Without the files in which only comments changed. */
export function changedCode({ files }: Evidence): ReviewedFile[] {
  return files.filter(({ category, path, oldPath, status, before, after, isGenerated }) => {
    const isComparable = status === 'changed' && path === oldPath && after.length > 0;
    return isCode(category) && !isGenerated && (!isComparable || differInCode(path, before, after));
  });
}

export const testsNotRun: Rule = {
  id: 'tests-not-run',
  description: 'Code changed, and no session ran the tests.',
  level: 'warning',
  check(evidence) {
    const code = changedCode(evidence);
    if (code.length === 0 || evidence.sessions.length === 0) return [];
    if (testsOf(evidence).outcome !== 'not-run') return untestedLanguages(evidence, code);
    const message = `No session ran the tests, and ${counted(code.length, 'code file')} changed.`;
    return [{ file: code[0], ...lastEdit(evidence, code), message }];
  },
};

/** Where tests ran, but none that could have run a real part of the change. */
function untestedLanguages(evidence: Evidence, code: readonly ReviewedFile[]): Remark[] {
  const runs = runsOf(evidence.timeline, 'test');
  return [...groupBy(code, ({ path }) => ecosystemOfFile(path)).values()].flatMap((files) => {
    const [file] = files;
    const size = files.reduce((sum, { added }) => sum + added.length, 0);
    const isReal = size >= FEWEST_LINES_OF_A_LANGUAGE;
    if (!file || !isReal || runs.some((run) => mayTest(run, file.path))) return [];
    const message = `No test that ran can have tested ${counted(files.length, `*${extname(file.path)} file`)}.`;
    return { file, ...lastEdit(evidence, files), message };
  });
}

export const testsFailing: Rule = {
  id: 'tests-failing',
  description: 'A test run failed, and no later run cleared it.',
  level: 'error',
  check(evidence) {
    const { outcome, failure: event } = testsOf(evidence);
    if (outcome !== 'failed' || !event) return [];
    const quote = quoted([callIn(event, 'test'), event.error].filter(Boolean).join(' → '));
    if (lacksSurroundings(event)) {
      const message = 'Some tests could not run for want of a setting or a service.';
      return [{ event, quote, message, atMost: 'warning' }];
    }
    const namedIn = (text = '') => evidence.files.find(({ path }) => text.includes(path));
    const before = evidence.timeline.filter(({ at }) => at <= event.at);
    const lastEdited = lastEdit({ ...evidence, timeline: before }, evidence.files)?.file;
    const file = namedIn(event.error) ?? namedIn(event.output) ?? lastEdited;
    return [
      { file, event, quote, message: 'The tests failed, and no later run shows them passing.' },
    ];
  },
};

/** That says nothing against the change, unless the output also counts a test that failed. */
function lacksSurroundings({ error = '', output = '' }: EventOf<'command'>): boolean {
  return NO_SURROUNDINGS.test(error) && !countsIn(output)?.includes('failed');
}

export const testsStale: Rule = {
  id: 'tests-stale',
  description: 'Code in this diff was edited after the last passing run.',
  level: 'warning',
  check(evidence) {
    const { outcome, isFresh, lastRun } = testsOf(evidence);
    const edit = lastEdit(evidence, evidence.files);
    // A run whose result is unknown may well have passed. A failure has a rule of its own.
    if (isFresh || outcome === 'failed' || !edit || !lastRun) return [];
    const message = 'This was edited after the last passing test run.';
    return [{ ...edit, quote: callIn(lastRun, 'test'), message }];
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
      return [
        { file: source[0], ...edit, message: 'No build ran after the last edit.', isQuiet: true },
      ];
    return [
      {
        file: edit?.file,
        event: build,
        quote: quoted(`${callIn(build, 'build')} → ${build.error ?? 'failed'}`),
        message: 'The last build failed.',
      },
    ];
  },
};

export const fileWithoutTests: Rule = {
  id: 'file-without-tests',
  isQuiet: true,
  description: 'A source file changed, and no test for it did.',
  level: 'note',
  check(evidence) {
    const tests = codeOf(evidence, 'test');
    const hasOwnTest = testedBy(tests.map(({ path }) => path));
    const packages = new Set(
      tests.filter(({ added }) => added.length > 0).map(({ path }) => packageOf(path)),
    );
    const isTested = (path: string) => hasOwnTest(path) || packages.has(packageOf(path));
    return codeOf(evidence, 'source')
      .filter(({ isGenerated }) => !isGenerated)
      .filter(({ path, status, added, after, before }) => {
        const old = new Set(before.map(keyOf));
        const written = added.map((position) => after[position] ?? '');
        const fresh = codeLines(path, written).filter((line) => !old.has(keyOf(line)));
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

/** The folder above its sources and tests, or else its own, with its language. */
function packageOf(path: string): string {
  const end = SOURCE_OR_TEST_FOLDER.exec(path)?.index ?? Math.max(0, path.lastIndexOf('/'));
  return `${path.slice(0, end)} ${ecosystemOfFile(path) ?? extname(path)}`;
}
