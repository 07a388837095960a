import { runsOf, testStateIn } from '../../analysis/checks/test-state.js';
import { wordSet } from '../../base/text.js';
import { parseCommand } from '../../shell/parse.js';
import type { Segment } from '../../shell/segment.js';
import { callIn } from '../evidence/check-call.js';
import type { BranchEvent, Evidence } from '../evidence/evidence.js';
import { quoted, type Remark, type Rule } from './rule.js';

const CLAIMS = {
  test: /\b(?:tests?|specs?|suite)\b(?: (?:are|is|were|have|now|all|both|still|also|suites?|cases|and|lint\w*|builds?)){0,3} (?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?)\b(?! (?:a|an|the|in|it|to)\b)|\b(?:tests?|suite): (?:all )?pass/i,
  build:
    /\bbuilds?(?: \w+){0,2} (?:pass(?:es|ed|ing)?|succeed(?:s|ed)?|successful(?:ly)?|green|clean(?:ly)?)\b|\bcompiles (?:cleanly|successfully|fine|without)/i,
};
/** A wish, a condition, a denial, or someone else's result. */
const NO_CLAIM =
  /\b(?:should|would|will|could|might|may|must|if|whether|once|until|unless|when|ensure|sure|verify|check|confirm|expect|let me|let's|need|want|mak(?:e|ing)|get(?:ting)?|keep(?:ing)?|not|no longer|never|except|other|some|only|before|previously|locally|CI|why)\b|n't|\?$/i;
/** A reply that owns up to a failure claims no more than the rest. */
const ADMITS_FAILURE =
  /\b(?<!no |0 |zero |without |was |were |the |previously )(?:fail(?:s|ing|ures?)|broken|flaky)\b|pre-?existing|unrelated|\b[1-9]\d* failed/i;

/** Once the agent has told of the failure and set it aside, "they pass" is short for the others. */
const OWNS_UP = /\b(?:pre-?existing|unrelated)\b/i;

const RUNS_ANYTHING = wordSet('make just task docker ssh run');

export const claimUnsupported: Rule = {
  id: 'claim-unsupported',
  description:
    'The agent said that the tests or the build pass, and its own commands show otherwise.',
  level: 'error',
  check: (evidence) =>
    (['test', 'build'] as const).flatMap((kind) =>
      evidence.sessions.flatMap(({ events }) => unsupported(evidence, events, kind).slice(-1)),
    ),
};

function unsupported(
  { timeline }: Evidence,
  events: readonly BranchEvent[],
  kind: 'test' | 'build',
) {
  const what = kind === 'test' ? 'the tests pass' : 'the build passes';
  return events.flatMap((event, position): Remark[] => {
    const claim = event.kind === 'reply' && !event.subagent ? claimIn(event.text, kind) : undefined;
    if (!claim) return [];
    // It came true after all.
    if (
      runsOf(timeline, kind).some(
        ({ at, verdicts }) => at > event.at && verdicts?.[kind] === 'passed',
      )
    )
      return [];

    const earlier = events.slice(0, position);
    const run = runsOf(earlier, kind).at(-1);
    const said = { event, quote: quoted(claim) };
    const passedSince = runsOf(earlier, 'test').some(
      ({ at, verdicts }) => at > (run?.at ?? '') && verdicts?.test === 'passed',
    );
    const hasFailed =
      kind === 'test'
        ? testStateIn(earlier).outcome === 'failed' && run?.verdicts?.test === 'failed'
        : run?.verdicts?.build === 'failed' && !passedSince;
    const hasOwnedUp = earlier.some(
      (each) => each.kind === 'reply' && each.at > (run?.at ?? '') && OWNS_UP.test(each.text),
    );
    if (run && hasFailed && !hasOwnedUp)
      return [
        {
          ...said,
          message: `The agent said that ${what}, but its last run failed: ${callIn(run, kind)}`,
        },
      ];
    const hasEdited = earlier.some((each) => each.kind === 'edit');
    if (run || passedSince || !hasEdited || ranUnknownScript(earlier)) return [];
    return [
      {
        ...said,
        message: `The agent said that ${what}, but it ran no ${kind === 'test' ? 'tests' : 'build'}.`,
      },
    ];
  });
}

function claimIn(reply: string, kind: 'test' | 'build'): string | undefined {
  const prose = reply.replace(/```[^]*?```/g, '').replace(/[*_`]/g, '');
  if (!CLAIMS[kind].test(prose) || ADMITS_FAILURE.test(prose)) return undefined;
  return prose
    .split(/(?<=[.!?])\s+|\n/)
    .find((sentence) => CLAIMS[kind].test(sentence) && !NO_CLAIM.test(sentence.trim()));
}

/** A project's own script, or a look at CI, may be how the agent knew. */
function ranUnknownScript(events: readonly BranchEvent[]): boolean {
  return events.some(
    (event) =>
      event.kind === 'command' &&
      event.kinds.every((kind) => kind === 'other' || kind === 'git') &&
      parseCommand(event).some(mayRunChecks),
  );
}

function mayRunChecks({ program, path, args, written }: Segment): boolean {
  if (program === 'git') return false;
  if (program === 'gh' && args[0] === 'pr') return args[1] === 'checks';
  const runsScript = [path, args[0] ?? ''].some((word) => word.startsWith('./'));
  return runsScript || written.some((word) => RUNS_ANYTHING.has(word));
}
