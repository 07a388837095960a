import * as z from 'zod/mini';
import { tellingSubjects } from '../../analysis/summary/clues.js';
import { RISKS, SESSION_TYPES, type Summary } from '../../analysis/summary/schema.js';
import { TEST_ENDINGS, testsAtEnd } from '../../analysis/summary/tests-at-end.js';
import { shorten } from '../../base/text.js';
import { gapCountsSchema } from '../../events/gaps.js';
import { sessionsContinuedIn } from '../../events/handoff-frame.js';
import { timeSchema } from '../../events/schema.js';
import { AGENT_NAME } from '../../events/session-key.js';
import { OBJECT_ID } from '../../git/object-reader.js';

/** A session that changed more is found through its events, and not by path. */
const MAX_INDEXED_FILES = 1000;
const MAX_CONTINUED = 20;
const INDEXED_AREAS = 3;
const MAX_INDEXED_DEPTH = 64;
const LONGEST_SUBJECT = 200;
/** As git abbreviates at least, and so as much as every recorded commit has. */
export const SHORT_SHA = 7;

export const recordSchema = z.object({
  id: z.string().check(z.minLength(1)),
  /** When it started. */
  date: timeSchema,
  agent: z.string().check(z.regex(AGENT_NAME)),
  author: z.string(),
  type: z.enum(SESSION_TYPES),
  intent: z.string(),
  /** The name that a person gave it. */
  title: z.optional(z.string()),
  /** Of its first plan. */
  heading: z.optional(z.string()),
  /** The first and the last of its commits that describe work. */
  made: z.optional(z.array(z.object({ sha: z.string(), subject: z.string() }))),
  tests: z.optional(z.enum(TEST_ENDINGS)),
  risk: z.enum(RISKS),
  /** In minutes. */
  duration: z.number(),
  files: z.array(z.string()),
  /** How many changed files `files` leaves out. */
  moreFiles: z.optional(z.int()),
  /** When its last event happened. */
  end: timeSchema,
  branches: z.array(z.string()),
  turns: z.int(),
  /** For reports that read no session: its main areas, its minutes without pauses, and counts. */
  scope: z.optional(z.array(z.string())),
  active: z.optional(z.number()),
  commits: z.optional(z.int()),
  errors: z.optional(z.int()),
  corrections: z.optional(z.int()),
  gaps: z.optional(gapCountsSchema),
  /** The sessions that `resume` handed to it, each as `<agent>/<id>`. */
  continues: z.optional(z.array(z.string())),
  /** That of the summary which it was made from. */
  analysis: z.optional(z.string()),
  /** The commit of its shadow branch that this record describes. */
  tip: z.string().check(z.regex(OBJECT_ID)),
});

/** What the index knows of a session, and what `list` and `query` print. */
export type SessionRecord = z.infer<typeof recordSchema>;

/** The fields that its work is named by. */
export function descriptionOf({ session, commits }: Summary) {
  const { intent, title, heading } = session;
  const subjects = new Set(tellingSubjects(commits.map(({ subject }) => subject)));
  const made = commits
    .filter(({ subject }) => subjects.has(subject))
    .filter((_, position, all) => position === 0 || position === all.length - 1)
    .map(({ sha, subject }) => ({
      sha: sha.slice(0, SHORT_SHA),
      subject: shorten(subject, LONGEST_SUBJECT),
    }));
  return { intent, title, heading, made: made.length > 0 ? made : undefined };
}

export function recordOf(summary: Summary, tip: string): SessionRecord {
  const { session, changes } = summary;
  const files = changes.files
    .map(({ path }) => path)
    .filter((path) => path.split('/').length <= MAX_INDEXED_DEPTH)
    .slice(0, MAX_INDEXED_FILES);
  const moreFiles = changes.files.length + (summary.omitted?.files ?? 0) - files.length;
  const continues = summary.prompts.flatMap(sessionsContinuedIn).slice(0, MAX_CONTINUED);
  return {
    id: session.id,
    date: session.start,
    agent: session.agent,
    author: session.author,
    type: session.type,
    ...descriptionOf(summary),
    tests: testsAtEnd(summary.review_hints),
    risk: session.risk,
    duration: session.duration_minutes,
    files,
    moreFiles: moreFiles || undefined,
    end: session.end,
    branches: session.branches,
    turns: session.turns,
    scope: summary.scope.slice(0, INDEXED_AREAS),
    active: session.active_minutes,
    commits: summary.commits.length + (summary.omitted?.commits ?? 0),
    errors: summary.activity.errors.length + (summary.omitted?.errors ?? 0),
    corrections: summary.activity.corrections,
    gaps: summary.activity.gaps,
    continues: continues.length > 0 ? continues : undefined,
    analysis: summary.analysis,
    tip,
  };
}
