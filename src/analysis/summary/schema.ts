import * as z from 'zod/mini';
import { gapCountsSchema } from '../../events/gaps.js';
import { COMMAND_KINDS, timeSchema } from '../../events/schema.js';

export const SESSION_TYPES = [
  'bugfix',
  'feature',
  'refactor',
  'debug',
  'test',
  'docs',
  'devops',
  'upgrade',
  'config',
  'style',
  'security',
  'perf',
  'unknown',
] as const;
export type SessionType = (typeof SESSION_TYPES)[number];

export const RISKS = ['low', 'medium', 'high'] as const;
export type Risk = (typeof RISKS)[number];

export const FILE_CATEGORIES = [
  'source',
  'test',
  'config',
  'docs',
  'migration',
  'infra',
  'deps',
  'other',
] as const;
export type FileCategory = (typeof FILE_CATEGORIES)[number];

const count = z.int().check(z.nonnegative());
const texts = z.array(z.string());
const tokens = z.object({ input: count, output: count, cacheRead: count, cacheWrite: count });

const wholeSummary = () =>
  z.object({
    version: z.literal('2.0'),
    /** Names the analysis and the settings that made it. Under others it is derived again. */
    analysis: z.optional(z.string()),
    session: z.object({
      id: z.string(),
      start: timeSchema,
      end: timeSchema,
      duration_minutes: z.number(),
      /** The duration without pauses of more than 15 minutes. */
      active_minutes: z.number(),
      turns: count,
      type: z.enum(SESSION_TYPES),
      intent: z.string(),
      /** The name that a person gave it. */
      title: z.optional(z.string()),
      /** Of its first plan. */
      heading: z.optional(z.string()),
      risk: z.enum(RISKS),
      summary: z.string(),
      agent: z.string(),
      author: z.string(),
      /** The latest of `branches`. */
      branch: z.nullable(z.string()),
      branches: texts,
    }),
    changes: z.object({
      files: z.array(
        z.object({
          path: z.string(),
          category: z.enum(FILE_CATEGORIES),
          operations: z.array(z.enum(['edit', 'write', 'delete'])),
          editCount: count,
          editSummary: z.string(),
          added: count,
          removed: count,
          /** Git ignores this file, so it bears on neither the risk nor the hints. */
          ignored: z.optional(z.boolean()),
        }),
      ),
      summary: z.partialRecord(z.enum(FILE_CATEGORIES), count),
    }),
    activity: z.object({
      tools: z.record(z.string(), count),
      commands: z.record(z.enum(COMMAND_KINDS), texts),
      errors: z.array(
        z.object({
          tool: z.string(),
          message: z.string(),
          command: z.optional(z.string()),
          path: z.optional(z.string()),
          at: z.string(),
          event: z.string(),
        }),
      ),
      corrections: z.optional(count),
      refusals: count,
      interruptions: count,
      compactions: count,
      /** Times that the person took turns back. Only their time and tokens are counted here. */
      rewinds: z.optional(count),
      subagents: count,
      /** Absent when all of its transcript was understood. */
      gaps: z.optional(gapCountsSchema),
    }),
    review_hints: z.object({
      tests_run: z.boolean(),
      tests_passed: z.nullable(z.boolean()),
      tests_after_last_edit: z.boolean(),
      /** Whether any edit calls for tests. One to comments alone does not. */
      code_changed: z.optional(z.boolean()),
      build_verified: z.boolean(),
      files_without_tests: texts,
      large_change: z.boolean(),
      config_changed: z.boolean(),
      migration_added: z.boolean(),
    }),
    prompts: texts,
    scope: texts,
    commits: z.array(z.object({ sha: z.string(), subject: z.string() })),
    usage: z.record(z.string(), z.object({ main: tokens, subagents: tokens })),
    /** How many entries each list lost to the size limit. Absent when none lost any. */
    omitted: z.optional(
      z.object({
        files: z.optional(count),
        prompts: z.optional(count),
        commands: z.optional(count),
        errors: z.optional(count),
        files_without_tests: z.optional(count),
        commits: z.optional(count),
        branches: z.optional(count),
        tools: z.optional(count),
        models: z.optional(count),
      }),
    ),
  });

/** Built on first use, since most commands read no summary. */
export const summarySchema = z.lazy(wholeSummary);

export type Summary = z.infer<typeof summarySchema>;
export type ChangedFile = Summary['changes']['files'][number];
export type SessionError = Summary['activity']['errors'][number];
export type ReviewHints = Summary['review_hints'];
