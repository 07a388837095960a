import { asCount, asObject, asString, isObject, type JsonObject } from '../../base/json.js';
import { shortId } from '../../events/event-id.js';
import type { Observation, Origin } from '../../events/observation.js';
import type { Header } from './rollout-files.js';

const FIELDS = [
  'input_tokens',
  'cached_input_tokens',
  'cache_write_input_tokens',
  'output_tokens',
] as const;
type Counts = Record<(typeof FIELDS)[number], number>;

/** Codex reports a request's tokens in a record of its own, and again in running totals. */
export class UsageMeter {
  model = 'unknown';
  private total = countsOf({});

  constructor(
    private readonly header: Header,
    /** Older versions have only the totals. */
    public hasRecords: boolean,
  ) {}

  readRecord(record: JsonObject, origin: Origin): Observation[] {
    this.hasRecords = true;
    const model = asString(record.model) ?? this.model;
    // Some providers number their responses anew in every run.
    const names = [record.thread_id, record.turn_id, record.response_id ?? origin.id];
    return usageOf(names.map(asString).join(' '), origin, model, countsOf(record.usage));
  }

  /** The totals are repeated when nothing was spent, and start over when a session is resumed. */
  readTotals(event: JsonObject, origin: Origin): Observation[] {
    const { total_token_usage: total, last_token_usage: last } = asObject(event.info);
    if (!isObject(total)) return [];
    const [before, after] = [this.total, countsOf(total)];
    this.total = after;
    if (this.hasRecords || FIELDS.every((field) => before[field] === after[field])) return [];

    const hasGrown = FIELDS.every((field) => before[field] <= after[field]);
    const growth = countsBy((field) => after[field] - (hasGrown ? before[field] : 0));
    // Named alike in a fork and its parent, so that a copy that went unnoticed is still paid once.
    const { id, forkedFrom = id, isSubagent } = this.header;
    const name = [isSubagent ? id : forkedFrom, ...Object.values(after)].join(' ');
    return usageOf(name, origin, this.model, isObject(last) ? countsOf(last) : growth);
  }
}

/** Cached tokens are counted inside the input, and reasoning inside the output. */
function usageOf(name: string, origin: Origin, model: string, counts: Counts): Observation[] {
  const { input_tokens: sent, output_tokens: output } = counts;
  const { cached_input_tokens: cacheRead, cache_write_input_tokens: cacheWrite } = counts;
  if (sent + output === 0) return [];
  const input = Math.max(0, sent - cacheRead - cacheWrite);
  const id = `${shortId(name)}:${output}`;
  return [{ ...origin, id, kind: 'usage', model, input, output, cacheRead, cacheWrite }];
}

function countsOf(usage: unknown): Counts {
  return countsBy((field) => asCount(asObject(usage)[field]) ?? 0);
}

function countsBy(count: (field: keyof Counts) => number): Counts {
  return Object.fromEntries(FIELDS.map((field) => [field, count(field)])) as Counts;
}
