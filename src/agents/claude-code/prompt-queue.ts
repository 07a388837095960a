import { asString, type JsonObject } from '../../base/json.js';
import type { Observation, Origin } from '../../events/observation.js';
import { readUserText, saidIn, textOf } from './user-text.js';

/**
 * What a person types while the agent works is queued. If the agent takes it up within the turn,
 * it never becomes a "user" record: older versions log only the queue's operations, and newer
 * ones an attachment as well.
 */
export class PromptQueue {
  private waiting: { text: string; queuedAt: string }[] = [];
  /** Texts seen through one of the two logs and not yet through the other. */
  private seenOnce = new Map<string, 'queue' | 'attachment'>();

  readOperation(record: JsonObject, at: string): Observation[] {
    const text = textOf(record.content);
    if (record.operation === 'enqueue') this.waiting.push({ text, queuedAt: at });
    if (record.operation === 'dequeue') this.waiting.shift();
    if (record.operation === 'popAll') this.waiting = [];
    if (record.operation !== 'remove') return [];

    const position = Math.max(
      0,
      this.waiting.findIndex((entry) => entry.text === text),
    );
    const [taken] = this.waiting.splice(position, 1);
    if (!taken) return [];
    return this.observe(taken.text, { id: `queued:${taken.queuedAt}`, at }, 'queue');
  }

  readAttachment(attachment: JsonObject, origin: Origin): Observation[] {
    const mode = asString(attachment.commandMode) ?? 'prompt';
    if (mode !== 'prompt' || attachment.isMeta === true) return [];
    return this.observe(saidIn(attachment.prompt), origin, 'attachment');
  }

  startTurn(): void {
    this.waiting = [];
    this.seenOnce.clear();
  }

  private observe(raw: string, origin: Origin, log: 'queue' | 'attachment'): Observation[] {
    const said = readUserText(raw);
    if (said.kind !== 'typed') return [];
    const earlier = this.seenOnce.get(said.text);
    if (earlier && earlier !== log) {
      this.seenOnce.delete(said.text);
      return [];
    }
    this.seenOnce.set(said.text, log);
    return [{ ...origin, kind: 'prompt', text: said.text, via: 'queued' }];
  }
}
