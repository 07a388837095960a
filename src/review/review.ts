import { choice } from '../base/choice.js';
import { distinct } from '../base/groups.js';
import { abbreviated } from '../base/text.js';
import { joinedRules } from '../config/config.js';
import { settingsAt } from '../config/default-branch.js';
import { GATES, levelName, type Gate } from '../config/review-levels.js';
import { countOf, describeGaps, gapIn, sumOfGaps } from '../events/gaps.js';
import { costOfBranch, type ReviewCost } from '../insight/cost/branch.js';
import { listedPrices } from '../insight/cost/listed-prices.js';
import { PriceList } from '../insight/cost/prices.js';
import { ignoredGuardWarnings } from '../memory/guards/breadth.js';
import { acting, pinnedAt } from '../memory/pinned/in-force.js';
import type { Clone } from '../reading/clone.js';
import { commandRules } from '../store/command-rules.js';
import { isInForce, learningOf } from '../store/memory/learning.js';
import { MemoryStore } from '../store/memory/store.js';
import { privacyTest } from '../sync/hidden-from-agent.js';
import type { SyncOptions } from '../sync/round.js';
import { pullRequestInCi } from './ci.js';
import { type BranchSession } from './evidence/evidence.js';
import { gatherEvidence } from './evidence/gather.js';
import { pinChanges, ruleChangesSince } from './evidence/rule-changes.js';
import { isoTime } from './links/candidates.js';
import { withoutWordsOf } from './private-words.js';
import { resolveRange, type Range } from './range.js';
import { failsGate, judge, type Judgement } from './report.js';
import { RULES } from './rules/index.js';
import { openSources, type Sources } from './sources.js';

export interface ReviewOptions extends Pick<SyncOptions, 'interactive' | 'onProgress'> {
  /** By default, what GitHub Actions or GitLab CI says, or else the default branch and HEAD. */
  base?: string;
  head?: string;
  /** More places to read sessions from, by name or URL. Nothing of a fork's is kept or trusted. */
  remotes?: readonly string[];
  /** error, warning, note, no-evidence or never. By default the base's setting, or else error. */
  failOn?: string;
  /** With false, only what is here is read. */
  fetch?: boolean;
  /** With false, private sessions still count, and none is quoted. That is the default for an agent. */
  includePrivate?: boolean;
}

export interface Review extends Judgement {
  base: string;
  head: string;
  commits: number;
  /** What its sessions' tokens cost at API prices. Null when they recorded none. */
  cost: ReviewCost | null;
  /** Whether the review fails the gate `failOn`. */
  failed: boolean;
  failOn: Gate;
  /** What could not be read, and may hide evidence. */
  problems: string[];
}

/** With the sessions that it may quote, since those of a fork cannot be opened afterwards. */
export async function review(
  clone: Clone,
  options: ReviewOptions = {},
): Promise<{ review: Review; sessions: BranchSession[]; range: Range }> {
  await clone.catchUp();
  const { repository } = clone;
  const asked =
    options.failOn === undefined
      ? undefined
      : choice('level', levelName(options.failOn, 'never'), GATES);
  if (options.includePrivate) clone.requirePerson('have private sessions quoted');
  const git = await repository.config();
  const ci = pullRequestInCi();
  const range = await resolveRange(repository, git, options, ci);
  // From the base, so that a pull request cannot relax its own gate.
  const {
    review: settings = {},
    prices,
    commands,
  } = await settingsAt(repository, range.base, range.baseName);
  const unknown = Object.keys(settings.rules ?? {}).filter(
    (id) => !RULES.some((rule) => rule.id === id),
  );

  const named = [...(options.remotes ?? []), ...distinct([options.head ? undefined : ci.forkUrl])];
  const rules = joinedRules([commands, await commandRules(repository)]);
  const sources = await openSources(clone, git, named, { ...options, rules });
  const memory = new MemoryStore(repository, '');
  const { items } = await memory.contents();
  const pinned = await pinnedAt(repository, range.base, range.baseName);
  const proposed = await pinnedAt(repository, range.head.sha, 'this branch');
  const atStart =
    range.start.sha === range.base ? pinned : await pinnedAt(repository, range.start.sha, '');
  const pins = pinChanges({ base: pinned, start: atStart, head: proposed });
  const stored = distinct(items.map((item) => learningOf(item, 'project')));
  const learnings = acting(stored, pinned).filter((each) => isInForce(each));
  const gather = ({ catalog }: Sources) => gatherEvidence(repository, catalog, range, learnings);
  const first = await gather(sources);
  const wider = await sources.widenedFor(first, range);
  const evidence = wider ? await gather(wider) : first;
  const { problems, isUnreached } = wider ?? sources;

  const hidden = await unquotable(clone, evidence.sessions, options);
  const starts = [
    ...range.commits.map(({ authoredAt }) => isoTime(authoredAt)),
    evidence.timeline[0]?.at,
  ];
  const [began] = distinct(starts).sort();
  const changes = began && !pinned.only ? await ruleChangesSince(memory, began) : [];
  const ruleChanges = changes.filter(({ was }) => !pinned.rules.some(({ id }) => id === was.id));
  const judgement = withoutWordsOf(
    hidden,
    judge({ ...evidence, ruleChanges, pinChanges: pins, isUnreached }, settings.rules),
  );
  const failOn = asked ?? settings['fail-on'] ?? 'error';
  const result = {
    ...judgement,
    base: range.start.sha,
    head: range.head.sha,
    commits: range.commits.length,
    cost: costOfBranch(evidence.timeline, new PriceList(listedPrices(repository), prices)),
    failed: failsGate(judgement, failOn),
    failOn,
    problems: [
      ...problems,
      ...distinct([pinned.problem ?? proposed.problem]),
      ...evidence.problems,
      ...gapWarnings(evidence.sessions),
      ...ignoredGuardWarnings(learnings),
      ...unknown.map((id) => `.backstory.yml names a rule "${id}", which does not exist.`),
    ],
  };
  const sessions = evidence.sessions.filter((each) => !hidden.includes(each));
  return { review: result, sessions, range };
}

/** What was lost may be the test run, or the edit, that a finding turns on. */
function gapWarnings(sessions: readonly BranchSession[]): string[] {
  return sessions.flatMap(({ record, events }) => {
    const gaps = distinct(events.map(gapIn)).map(countOf);
    if (gaps.length === 0) return [];
    const lost = describeGaps(sumOfGaps(gaps));
    return `The record of session ${abbreviated(record.id)} is incomplete, so this review may be too: its transcript has ${lost}.`;
  });
}

async function unquotable(
  clone: Clone,
  sessions: readonly BranchSession[],
  { includePrivate }: ReviewOptions,
): Promise<BranchSession[]> {
  const hides =
    includePrivate === false ? await privacyTest(clone.repository) : await clone.hidden();
  const verdicts = hides ? await Promise.all(sessions.map(({ record }) => hides(record))) : [];
  return sessions.filter((_, position) => verdicts[position]);
}
