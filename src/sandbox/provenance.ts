import { join } from 'node:path';
import * as z from 'zod/mini';
import { BackstoryError } from '../base/errors.js';
import { asObject, parseJson } from '../base/json.js';
import { readIfPresent } from '../base/private-files.js';
import { PULL_KINDS } from '../config/schema.js';

export const PROVENANCE_FILE = 'provenance.json';
export const PROVENANCE_FORMAT = 'backstory-pull/1';

const optionalText = z.optional(z.string());
const stagedPath = z.string().check(z.regex(/^[\w-]+(?:\/[\w-][\w.-]*)?$/));

const gapSchema = z.object({
  what: z.string(),
  why: z.string(),
  /** Work that should have been staged, as against what is left on purpose. */
  lost: z.boolean(),
});

const checkoutSchema = z.object({
  path: z.string(),
  head: optionalText,
  branch: optionalText,
  firstCommits: z.array(z.string()),
  /** Slugs of the sessions that were private there. */
  private: z.array(z.string()),
  refs: z.optional(stagedPath),
  diff: z.optional(stagedPath),
});

const provenanceSchema = z.object({
  format: z.literal(PROVENANCE_FORMAT),
  kind: z.enum(PULL_KINDS),
  name: z.string(),
  pulledAt: z.string(),
  details: z.record(z.string(), optionalText),
  mounts: z.array(z.object({ path: z.string(), source: z.string() })),
  /** The staged folders that hold transcripts, and where each came from. */
  transcripts: z.array(z.object({ folder: stagedPath, from: z.string() })),
  checkouts: z.array(checkoutSchema),
  files: z.array(z.object({ path: z.string(), bytes: z.number(), sha256: z.string() })),
  gaps: z.array(gapSchema),
});

export type Gap = z.infer<typeof gapSchema>;
export type StagedCheckout = z.infer<typeof checkoutSchema>;
export type Provenance = z.infer<typeof provenanceSchema>;

export function isStaged(folder: string): boolean {
  return String(stated(folder).format).startsWith('backstory-pull/');
}

export function provenanceIn(folder: string): Provenance | undefined {
  return provenanceSchema.safeParse(stated(folder)).data;
}

export function readProvenance(folder: string): Provenance {
  const provenance = provenanceIn(folder);
  if (provenance) return provenance;
  throw new BackstoryError(
    `${join(folder, PROVENANCE_FILE)} is damaged, or from a newer version.`,
    'Import its home folder, with --from-root, and its bundle instead.',
  );
}

function stated(folder: string) {
  return asObject(parseJson(readIfPresent(join(folder, PROVENANCE_FILE)) ?? ''));
}
