import * as z from 'zod/mini';
import { CATEGORIES } from '../../analysis/drafts/draft.js';
import { timeSchema } from '../../events/schema.js';

export const LEARNING_KINDS = ['memory', 'rule', 'issue'] as const;
export const LEARNING_STATUSES = ['draft', 'active', 'rejected', 'superseded', 'retired'] as const;
export const SEVERITIES = ['low', 'medium', 'high'] as const;
/** Who worded it: a person, on purpose or in a typed correction; the tool; an agent; a file. */
export const ORIGINS = ['person', 'correction', 'fix', 'agent', 'import'] as const;
export const WORK_KINDS = ['feature', 'job', 'task'] as const;
export const WORK_STATUSES = ['open', 'started', 'closed'] as const;

export type LearningKind = (typeof LEARNING_KINDS)[number];
export type LearningStatus = (typeof LEARNING_STATUSES)[number];
export type Severity = (typeof SEVERITIES)[number];
export type WorkKind = (typeof WORK_KINDS)[number];
export type WorkStatus = (typeof WORK_STATUSES)[number];

export const MAX_TEXT_LENGTH = 100_000;
export const MAX_LIST_LENGTH = 100;
export const MAX_LABEL_LENGTH = 500;

const label = z.string().check(z.maxLength(MAX_LABEL_LENGTH));
const labels = z.array(label).check(z.maxLength(MAX_LIST_LENGTH));

/** Never a copied quote, so that purging a session takes its words along. */
const citationSchema = z.object({ agent: label, session: label, event: z.optional(label) });

/** Patterns to match, and never anything to run. */
const guardSchema = z.object({ action: z.enum(['deny', 'warn']), commands: labels, paths: labels });

/** All that an item can have. Null takes a value away. */
export const fieldsSchema = z.partial(
  z.object({
    kind: z.enum([...LEARNING_KINDS, ...WORK_KINDS]),
    status: z.enum([...LEARNING_STATUSES, ...WORK_STATUSES]),
    text: z.string().check(z.maxLength(MAX_TEXT_LENGTH)),
    author: label,
    origin: z.enum(ORIGINS),
    tags: labels,
    category: z.nullable(z.enum(CATEGORIES)),
    severity: z.enum(SEVERITIES),
    /** Globs, from the repository's root. */
    paths: labels,
    /** Hashes of some lines of those files when it was written. Null when there were no files. */
    basis: z.nullable(labels),
    expires: z.nullable(timeSchema),
    evidence: z.array(citationSchema).check(z.maxLength(MAX_LIST_LENGTH)),
    guard: z.nullable(guardSchema),
    /** The command patterns that `guard` holds a stand-in for. */
    scriptPatterns: labels,
    /** The error that it is the fix for, as `signatureOf` gives it. */
    signature: z.nullable(label),
    /** Command patterns. It is given when one is about to run. */
    onCommands: labels,
    /** A phrase that says when it applies. */
    when: z.nullable(label),
    /** The first call that `onCommands` or `paths` fit is stopped, so that it is read in time. */
    hold: z.boolean(),
    /** Triggers from what the agent had just done. They never hold a call. */
    inferred: z.nullable(z.object({ commands: labels, paths: labels })),
    /** The recurring mistake that it was drafted for, and how often that had happened. */
    repeats: z.nullable(z.object({ mistake: label, times: z.int(), sessions: z.int() })),
    /** A draft that is recalled already, for the person whose correction it words. */
    onTrial: z.boolean(),
    supersededBy: z.nullable(label),
    /** For work: what holds it, where it is done, what sort of job it is, and what closed it. */
    parent: z.nullable(label),
    branch: z.nullable(label),
    type: z.nullable(label),
    commit: z.nullable(label),
  }),
);

export type Fields = z.infer<typeof fieldsSchema>;
export type Citation = z.infer<typeof citationSchema>;
export type Guard = z.infer<typeof guardSchema>;
