import { rows } from '../../base/table.js';
import { compareText, shortenAtWord } from '../../base/text.js';
import { rewindsIn } from '../../events/rewinds.js';
import { byTime, type CommandKind, type SessionEvent } from '../../events/schema.js';
import { correctionsIn } from '../corrections/corrections.js';
import { changesOf, describeChanges } from './changes.js';
import { planHeading } from './clues.js';
import { reviewHints, riskOf } from './hints.js';
import { intentOf } from './intent.js';
import { narrativeOf } from './narrative.js';
import { requestsOf } from './requests.js';
import type { Summary } from './schema.js';
import { scopeOf } from './scope.js';
import { sessionType } from './session-type.js';
import { withinSizeLimit } from './size-limit.js';
import { addEvent, emptyTally, type Tally } from './tally.js';
import { usageOf } from './token-tally.js';
import { LONGEST_NAME } from './work-name.js';
import { requestIn } from './wrappers.js';

export function summarizeEvents(
  header: { id: string; agent: string; author: string },
  events: readonly SessionEvent[],
): Summary {
  const tally = emptyTally(rewindsIn(events));
  for (const event of events) addEvent(tally, event);
  return summarize(header, tally, correctionsIn(events).length);
}

export interface SummaryHeader {
  id: string;
  agent: string;
  author: string;
}

/** `corrections` are counted apart, since unlike a tally they depend on the order of events. */
export function summarize(header: SummaryHeader, tally: Tally, corrections = 0): Summary {
  const changes = changesOf(tally);
  const tracked = changes.filter((change) => !change.last.ignored);
  const hints = reviewHints(tally, tracked);
  const commits = commitsOf(tally);
  const branches = branchesOf(tally);
  const scope = scopeOf(tracked);
  const clues = {
    requests: requestsOf(tally.prompts.items, (text) => requestIn(text, tally.sharedLines)),
    plan: tally.firstPlan,
    bareCommand: tally.firstBareCommand?.name,
    subjects: commits.map((commit) => commit.subject),
    branch: branches.branch,
    changes: tracked,
  };
  const heading = tally.firstPlan && planHeading(tally.firstPlan.text);
  const summary: Summary = {
    version: '2.0',
    session: {
      id: header.id,
      ...timesOf(tally),
      turns: tally.turns,
      type: sessionType(clues),
      intent: intentOf(clues),
      ...(tally.title && { title: tally.title.text }),
      ...(heading && { heading: shortenAtWord(heading, LONGEST_NAME) }),
      risk: riskOf(tracked, hints),
      summary: narrativeOf(tally, tracked, scope, hints),
      agent: header.agent,
      author: header.author,
      ...branches,
    },
    changes: describeChanges(changes),
    activity: { ...activityOf(tally), corrections },
    review_hints: hints,
    prompts: tally.prompts.items.map((prompt) => prompt.text),
    scope,
    commits,
    usage: usageOf(tally.tokens),
  };
  return withinSizeLimit(summary, { prompts: tally.prompts.dropped, errors: tally.errors.dropped });
}

function timesOf({ spans, firstHead }: Tally) {
  const start = spans[0]?.from ?? (firstHead ? Date.parse(firstHead.at) : 0);
  const end = spans.at(-1)?.to ?? start;
  const active = spans.reduce((sum, span) => sum + span.to - span.from, 0);
  return {
    start: new Date(start).toISOString(),
    end: new Date(end).toISOString(),
    duration_minutes: Math.round((end - start) / 60_000),
    active_minutes: Math.round(active / 60_000),
  };
}

function branchesOf(tally: Tally): { branch: string | null; branches: string[] } {
  const seen = rows(tally.branches);
  const latest = seen.toSorted(([, a], [, b]) => compareText(a.last, b.last)).at(-1);
  return {
    branch: latest?.[0] ?? null,
    branches: seen.sort(([, a], [, b]) => compareText(a.first, b.first)).map(([name]) => name),
  };
}

function commitsOf(tally: Tally): Summary['commits'] {
  return rows(tally.commits)
    .sort(([, a], [, b]) => byTime(a, b))
    .map(([sha, { subject }]) => ({ sha, subject }));
}

function activityOf(tally: Tally): Summary['activity'] {
  const commands = rows(tally.commands).sort(([, a], [, b]) => byTime(a, b));
  const ofKind = (kind: CommandKind) =>
    commands.filter(([, { kinds }]) => kinds.includes(kind)).map(([command]) => command);
  const tools = rows(tally.tools).sort(
    ([nameA, callsA], [nameB, callsB]) => callsB - callsA || compareText(nameA, nameB),
  );
  return {
    tools: Object.fromEntries(tools),
    commands: {
      test: ofKind('test'),
      build: ofKind('build'),
      lint: ofKind('lint'),
      git: ofKind('git'),
      install: ofKind('install'),
      other: ofKind('other'),
    },
    errors: [...tally.errors.items],
    refusals: tally.refusals,
    interruptions: tally.interruptions,
    compactions: tally.compactions,
    ...(tally.rewinds.length > 0 && { rewinds: tally.rewinds.length }),
    subagents: Object.keys(tally.subagents).length,
    ...(tally.gaps && { gaps: tally.gaps }),
  };
}
