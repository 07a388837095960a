import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod/mini';
import type { Backstory } from '../api/backstory.js';
import type { Memory } from '../memory/memory.js';
import type { Judged, Reach } from '../memory/pinned/in-force.js';
import type { SessionRecord } from '../store/index/record.js';
import { answerOf, failureOf, type Answer } from './answer.js';

/** The repository as it is during one call. */
export interface Call {
  backstory: Backstory;
  memory: Memory;
  reachOf: (learning: Judged) => Reach;
  trustsSession: (record: SessionRecord) => Promise<boolean>;
}

/** `meta` is what the agent sent along with the call. */
export type WithCall = (work: (call: Call) => Promise<Answer>, meta: unknown) => Promise<Answer>;

export const READS: ToolAnnotations = { readOnlyHint: true, openWorldHint: false };
export const ADDS: ToolAnnotations = {
  readOnlyHint: false,
  destructiveHint: false,
  openWorldHint: false,
};

export const text = (description: string) => z.string().check(z.describe(description));
export const optionalText = (description: string) => z.optional(text(description));
export const limit = z.optional(z.int().check(z.minimum(1), z.maximum(30)));

/** Returns the function that adds the tool to a server. */
export function tool<Shape extends z.core.$ZodShape>(
  name: string,
  about: { description: string; annotations: ToolAnnotations; input: Shape },
  run: (input: z.output<z.ZodMiniObject<Shape>>, call: Call) => Promise<Answer>,
) {
  const { input, ...described } = about;
  const schema = z.object(input);
  const inputSchema: z.core.$ZodType = schema;
  return (server: McpServer, withCall: WithCall) => {
    server.registerTool(name, { ...described, inputSchema }, (given: unknown, { _meta }) =>
      withCall((call) => run(schema.parse(given), call), _meta).then(answerOf, failureOf),
    );
  };
}
