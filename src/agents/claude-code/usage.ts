/** Reads the tokens of replies. Every block of one repeats its usage, and older versions raise it as they stream. */
import { type JsonObject, asArray, asCount, asObject, asString } from '../../base/json.js';
import { shortId } from '../../events/event-id.js';
import type { Observation, Origin } from '../../events/observation.js';

export class UsageReader {
  private readonly outputTokens = new Map<string, number>();
  private turn = '';

  startTurn(id: string): void {
    this.turn = id;
    this.outputTokens.clear();
  }

  /** An advisor's tokens, and those of a compaction on the server, are only among the iterations. */
  read(record: JsonObject, origin: Origin): Observation[] {
    const message = asObject(record.message);
    if (message.usage === undefined) return [];
    const usage = asObject(message.usage);
    const reply = asString(message.id) ?? origin.id;
    const request = asString(record.requestId) ?? this.requestOf(usage, origin);
    const steps = asArray(usage.iterations)
      .map(asObject)
      .flatMap((step, number) => {
        if (step.type !== 'advisor_message' && step.type !== 'compaction') return [];
        const model =
          step.model ?? (step.type === 'compaction' ? message.model : record.advisorModel);
        return { reply: `${reply}/${number}`, model, usage: step };
      });
    return [...steps, { reply, model: message.model, usage }].flatMap((each) =>
      this.unlessCounted({ ...each, request }, origin),
    );
  }

  /** A gateway names no request, but the next one is in another turn or has read more. */
  private requestOf(usage: JsonObject, { subagent }: Origin): string {
    const read = [
      usage.input_tokens,
      usage.cache_read_input_tokens,
      usage.cache_creation_input_tokens,
    ];
    return [subagent ?? this.turn, ...read.map(asCount)].join(' ');
  }

  private unlessCounted(
    {
      reply,
      request,
      model,
      usage,
    }: { reply: string; request: string; model: unknown; usage: JsonObject },
    { at, subagent }: Origin,
  ): Observation | [] {
    const output = asCount(usage.output_tokens) ?? 0;
    const key = `${reply} ${request}`;
    if (output <= (this.outputTokens.get(key) ?? -1)) return [];
    this.outputTokens.set(key, output);
    return {
      id: `${shortId(reply)}:${output}`,
      at,
      subagent,
      kind: 'usage',
      request,
      model: asString(model) ?? 'unknown',
      input: asCount(usage.input_tokens) ?? 0,
      output,
      cacheRead: asCount(usage.cache_read_input_tokens) ?? 0,
      cacheWrite: asCount(usage.cache_creation_input_tokens) ?? 0,
      cacheWrite1h: asCount(asObject(usage.cache_creation).ephemeral_1h_input_tokens) || undefined,
      fast: usage.speed === 'fast' || undefined,
    };
  }
}
