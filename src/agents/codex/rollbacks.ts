import { asCount, asObject, asTime } from '../../base/json.js';
import { recordsIn } from '../jsonl/transcript-file.js';

const PROMPTS: unknown[] = ['user_message', 'UserMessage'];

/**
 * When the turns began that the rollback at `time` took back. It says only how many they were, and
 * a reading may have begun after them, so the rollout is read again.
 */
export function rolledBackTo(path: string, time: string): string | undefined {
  const standing: (string | undefined)[] = [];
  for (const { type, timestamp, payload } of recordsIn(path)) {
    if (type !== 'event_msg') continue;
    const event = asObject(payload);
    const said = event.type === 'item_completed' ? asObject(event.item) : event;
    if (PROMPTS.includes(said.type)) standing.push(asTime(timestamp));
    if (event.type !== 'thread_rolled_back') continue;
    const [first] = standing.splice(Math.max(0, standing.length - (asCount(event.num_turns) ?? 0)));
    if (asTime(timestamp) === time) return first;
  }
  return undefined;
}
