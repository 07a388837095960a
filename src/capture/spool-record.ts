import * as z from 'zod/mini';
import type { PayloadStamp } from '../agents/adapter.js';
import { isObject, parseJson, type JsonObject } from '../base/json.js';
import { readIfPresent } from '../base/private-files.js';
import { MEMORY_TRIGGERS } from '../events/schema.js';
import type { SpoolEntry, SpoolHeader } from './spool.js';

const optionalText = z.optional(z.string());

const list = z.array(z.string());
const texts = z.record(z.string(), z.string());

const checkoutRulesSchema = z.object({
  settings: texts,
  git: z.object({
    isSummary: z.boolean(),
    terms: list,
    patterns: list,
    excludesFile: optionalText,
  }),
  ignores: texts,
  exclude: z.string(),
  secrets: list,
});

const noteSchema = z.object({ checkouts: z.array(checkoutRulesSchema), secrets: list });

const headerSchema: z.ZodMiniType<SpoolHeader> = z.object({
  agent: z.string(),
  id: z.string(),
  event: z.string(),
  workTree: z.string(),
  cwd: optionalText,
  transcriptPath: optionalText,
  transcriptSize: z.optional(z.number()),
  branch: optionalText,
  sha: optionalText,
  reminder: z.optional(
    z.object({
      trigger: z.enum(MEMORY_TRIGGERS),
      items: z.array(z.string()),
      standing: z.optional(z.array(z.string())),
      subagent: optionalText,
    }),
  ),
  rules: z.optional(z.nullable(noteSchema)),
  followsUnseen: z.optional(z.boolean()),
  problem: optionalText,
});

export interface SpoolRecord {
  entry: SpoolEntry;
  header: SpoolHeader;
  payload: JsonObject;
  bytes: number;
}

export interface BadRecord {
  entry: SpoolEntry;
  problem: string;
  /** Undefined where that is damaged. */
  header?: SpoolHeader;
  text: string;
}

/** Undefined when another flush has taken the file meanwhile. */
export function readSpoolRecord(entry: SpoolEntry): SpoolRecord | BadRecord | undefined {
  const content = readIfPresent(entry.path);
  if (content === undefined) return undefined;
  const headerEnd = content.indexOf('\n');
  const header = headerSchema.safeParse(parseJson(content.slice(0, headerEnd))).data;
  const text = content.slice(headerEnd + 1);
  if (header?.problem) return { entry, problem: header.problem, header, text };

  const payload = parseJson(text);
  if (header && isObject(payload)) return { entry, header, payload, bytes: content.length };
  return { entry, problem: 'its spool file is damaged', header, text };
}

export function stampOf({ entry, header }: SpoolRecord, hasTranscript: boolean): PayloadStamp {
  const at = new Date(entry.time).toISOString();
  const wasDenied = header.reminder?.trigger === 'denial';
  return { id: entry.stamp, at, event: header.event, hasTranscript, wasDenied };
}
