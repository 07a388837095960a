import { wordSet } from '../../base/text.js';
import { hasShortOption, operands } from '../../shell/arguments.js';
import type { CheckKind } from '../../shell/kinds/classify.js';
import { outputRedirect, type Segment } from '../../shell/segment.js';
import * as signals from './signals.js';

export type Verdict = 'passed' | 'failed';

/** One kind of check that one segment makes. */
export interface Check {
  kind: CheckKind;
  segment: Segment;
  index: number;
  verdict: Verdict | undefined;
  /** It is known from a task's definition or from the output, and may be one step of many. */
  isDiscovered: boolean;
}

const SIGNALS = {
  test: { failed: signals.TESTS_FAILED, passed: signals.TESTS_PASSED },
  build: { failed: signals.BUILD_FAILED, passed: signals.BUILD_PASSED },
  lint: { failed: signals.LINT_FAILED, passed: signals.LINT_PASSED },
};
const VIEWERS = wordSet('cat tail head less');
const SEARCHES = wordSet('grep egrep rg');
const TRIMMERS = wordSet('head tail tee cat');
const COUNT_OPTIONS = wordSet('-n -c');
const STATUS = /\$\?|\$\{PIPESTATUS\[0\]\}/;

/** What the plain output of a command says about its checks. */
export class PrintedOutput {
  private readonly found = new Map<RegExp, boolean>();

  constructor(
    readonly text: string,
    private readonly segments: readonly Segment[],
  ) {}

  shows(pattern: RegExp): boolean {
    const found = this.found.get(pattern) ?? pattern.test(this.text);
    this.found.set(pattern, found);
    return found;
  }

  /** False when all that the check printed went to a file that nothing showed. */
  isVisible({ segment, index }: Check): boolean {
    const log = outputRedirect(segment)?.target.value;
    if (log === undefined || !redirectsErrors(segment)) return true;
    return this.segments.some((later, position) => position > index && later.args.includes(log));
  }

  printedVerdict(check: Check): Verdict | undefined {
    const { failed, passed } = SIGNALS[check.kind];
    const hasPassed = () =>
      this.shows(passed) ||
      this.shows(signals.ALL_PASSED) ||
      (check.kind === 'test' && this.shows(signals.SUITE_PASSED) && !this.mayHideFailure(check));
    if (!this.shows(failed)) return hasPassed() ? 'passed' : undefined;
    return this.showsOtherFile() && hasPassed() ? undefined : 'failed';
  }

  /** The verdict in `check; echo "exit $?"` and `check && echo ok || echo failed`. */
  echoedVerdict(check: Check): Verdict | undefined {
    const filters = this.filters(check);
    const [next, second] = this.segments.slice(check.index + filters.length + 1);
    if (next?.program !== 'echo') return undefined;
    const message = next.args.join(' ');
    if (filters.length > 0 && !message.includes('PIPESTATUS')) return undefined;

    const [prefix = '', suffix] = message.split(STATUS);
    if (suffix !== undefined) {
      const status = this.lines()
        .filter((line) => line.startsWith(prefix) && line.endsWith(suffix))
        .map((line) => line.slice(prefix.length, line.length - suffix.length))
        .findLast((middle) => /^\d{1,3}$/.test(middle));
      if (status === undefined) return undefined;
      return status === '0' ? 'passed' : 'failed';
    }
    if (next.before === '||') return this.wasEchoed(next) ? 'failed' : undefined;
    if (next.before !== '&&') return undefined;
    if (this.wasEchoed(next)) return 'passed';
    return second?.before === '||' && this.wasEchoed(second) ? 'failed' : undefined;
  }

  /** Compilers and linters say why they fail, and `head` or `tail` would have let some through. */
  wasSilent(check: Check): boolean {
    const { kind, segment } = check;
    if (kind === 'test' || segment.conditional || segment.after !== '|') return false;
    if (segment.wrappers.some((wrapper) => wrapper.endsWith('timeout'))) return false;
    const pipeline = [segment, ...this.filters(check)];
    const diverts = (it: Segment) => it.redirects.some(({ operator }) => operator !== '>&');
    if (segment.captured || pipeline.at(-1)?.after === '&' || pipeline.some(diverts)) return false;
    return pipeline.slice(1).every((it) => TRIMMERS.has(it.program)) && this.text.trim() === '';
  }

  private lines(): string[] {
    return this.text.split('\n');
  }

  private wasEchoed({ program, args }: Segment): boolean {
    const message = args.join(' ');
    return program === 'echo' && /\p{L}/u.test(message) && this.lines().includes(message);
  }

  private filters({ index }: Check): Segment[] {
    let end = index;
    while (this.segments[end]?.after === '|') end++;
    return this.segments.slice(index + 1, end + 1);
  }

  /** Whether a filter could have let one suite's success through and not another's failure. */
  private mayHideFailure(check: Check): boolean {
    return this.filters(check).some(({ program, args }) => {
      if (program === 'head') {
        return this.text.trimEnd().split('\n').length >= Number(/\d+/.exec(args.join())?.[0] ?? 10);
      }
      return SEARCHES.has(program) && !hasShortOption(args, 'v') && !/fail/i.test(args.join());
    });
  }

  /** A file that the command did not write may be an old log. */
  private showsOtherFile(): boolean {
    const written = new Set(
      this.segments.flatMap((it) =>
        it.program === 'tee' ? it.args : outputRedirect(it)?.target.value,
      ),
    );
    return this.segments.some(
      ({ program, words }) =>
        VIEWERS.has(program) && operands(words, COUNT_OPTIONS).some((it) => !written.has(it.value)),
    );
  }
}

function redirectsErrors({ redirects }: Segment): boolean {
  return redirects.some(({ operator, descriptor }) => descriptor === 2 || operator.startsWith('&'));
}
