/** Which checks ran, with their counts and outcome, and whether after the last edit. */
import { changesCode } from '../../analysis/checks/code-changes.js';
import { covers, testSelection } from '../../analysis/checks/test-selection.js';
import { runsOf } from '../../analysis/checks/test-state.js';
import { isExcerpt } from '../../analysis/commands/excerpt.js';
import { TASK_PREFIX } from '../../analysis/mistakes/lint-findings.js';
import { counted } from '../../base/text.js';
import type { EventOf } from '../../events/schema.js';
import { callIn } from '../evidence/check-call.js';
import { pathsOnBothSides, type BranchEvent, type Evidence } from '../evidence/evidence.js';

export interface Proof {
  kind: 'test' | 'build' | 'lint';
  /** Both are null for a private session's. `counts` is also null where the output has none. */
  command: string | null;
  counts: string | null;
  outcome: 'passed' | 'failed' | 'unknown';
  afterLastEdit: boolean;
  session: string;
  event: string;
}

type Run = BranchEvent & EventOf<'command'>;

const MOST_TEST_RUNS = 3;
const COUNT =
  /\b(\d{1,7}) (?:tests? )?(pass|fail|skip)(?:ped|ed|ing|ures?)?\b|\b(pass|fail|skip)(?:ped|ed|ures)?(?::| ) *(\d{1,7})\b/gi;
const TOTAL =
  /\b(?:Ran|Executed|Tests run:|DONE|OK \() ?(\d{1,7})\b|\b(\d{1,7}) (?:examples?|specs?|tests?|runs?),/;
const PASSED_PACKAGE = /^(?:\S+ )?ok\s+\S+\s+(?:[\d.]+s|\(cached\))/gm;
const ABOUT_FILES = /^\W*(?:Test Files|Test Suites|Tasks)\b/;
const WORDS = { pass: 'passed', fail: 'failed', skip: 'skipped' };

export function proofIn({ timeline, files }: Evidence): Proof[] {
  const paths = pathsOnBothSides(files);
  const lastEdit = timeline.findLast(
    (event) => event.kind === 'edit' && paths.has(event.path) && changesCode(event),
  );
  const lastOf = (kind: Proof['kind']) =>
    runsOf(timeline, kind)
      .filter(({ verdicts }) => verdicts?.[kind])
      .slice(-1);
  const proofOf =
    (kind: Proof['kind']) =>
    (run: Run): Proof => ({
      kind,
      command: callIn(run, kind),
      counts: kind === 'test' ? countsOf(run) : null,
      outcome: run.verdicts?.[kind] ?? 'unknown',
      afterLastEdit: run.at >= (lastEdit?.at ?? ''),
      session: run.session,
      event: run.id,
    });
  return [
    ...tellingRuns(runsOf(timeline, 'test'), lastEdit?.at ?? '').map(proofOf('test')),
    ...lastOf('lint').map(proofOf('lint')),
    ...lastOf('build').map(proofOf('build')),
  ];
}

/** The last run of each selection, unless a later one with an outcome included it. */
function tellingRuns(runs: readonly Run[], editedAt: string): Run[] {
  const kept: Run[] = [];
  for (const run of runs.toReversed()) {
    const selection = testSelection(run);
    const isTold = kept.some(
      (later) =>
        covers(testSelection(later), selection) && (later.verdicts?.test ?? !run.verdicts?.test),
    );
    // Of what came before the last edit, only the whole suite adds to a later run.
    const isWhole = selection.paths.length + selection.names.length === 0;
    const adds =
      kept.length === 0 || (run.verdicts?.test === 'passed' && (run.at >= editedAt || isWhole));
    if (!isTold && adds && kept.push(run) === MOST_TEST_RUNS) break;
  }
  return kept.reverse();
}

/** A run can fail outside any test, as when a file does not load. */
function countsOf({ output = '', verdicts }: Run): string | null {
  const counts = countsIn(output);
  const isUnaccounted = verdicts?.test === 'failed' && counts?.includes('failed') === false;
  return isUnaccounted ? `${counts}, with an error` : counts;
}

/** As the runner's own summaries have them, added up. An excerpt may lack some, and then says "at least". */
export function countsIn(output: string): string | null {
  const totals = new Map<string, number>();
  const lines = output
    .split('\n')
    .filter((line) => !ABOUT_FILES.test(line.replace(TASK_PREFIX, '')));
  for (const line of lines.filter(({ length }) => length < 160)) {
    const isSummary = !/[✓✔✗×]|\((?:pass|fail)\)|^\s*(?:not )?ok \d|^\s*---/.test(line);
    const found = isSummary ? [...line.matchAll(COUNT)] : [];
    for (const [, before, word, label, after] of found) {
      const name = (word ?? label ?? '').toLowerCase();
      totals.set(name, (totals.get(name) ?? 0) + Number(before ?? after));
    }
  }
  const parts = Object.entries(WORDS).flatMap(([name, word]) =>
    totals.get(name) ? `${totals.get(name) ?? 0} ${word}` : [],
  );
  const [, ran, listedFirst] = TOTAL.exec(output) ?? [];
  const packages = output.match(PASSED_PACKAGE)?.length ?? 0;
  if (!totals.get('pass') && (ran ?? listedFirst)) parts.unshift(`${ran ?? listedFirst ?? ''} ran`);
  if (parts.length === 0 && packages > 0) parts.push(`${counted(packages, 'package')} ok`);
  const mayLackSome = isExcerpt(output) && (packages > 0 || TASK_PREFIX.test(lines.at(-1) ?? ''));
  return parts.length === 0 ? null : `${mayLackSome ? 'at least ' : ''}${parts.join(', ')}`;
}
