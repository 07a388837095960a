/** A rewind leaves its turns in the transcript, and the next prompt hangs where the first of them did. */
import { type JsonObject, asArray, asObject, asString, asTime } from '../../base/json.js';
import { recordsIn } from '../jsonl/transcript-file.js';
import { readUserText, saidIn } from './user-text.js';

/** Begins the anchor of records that follow one from before the part that was read. */
const UNSEEN = '?';
const ROOT = 'root';

export class Rewinds {
  /** By record, the last one at or before it that was part of the conversation. */
  private readonly anchors = new Map<string, string>();
  /** By anchor, the time of the last prompt that hung there. */
  private readonly prompts = new Map<string, string>();
  private isChained = false;

  /** With `path`, it looks there for a prompt that hangs before the part that was read. */
  constructor(private readonly path?: string) {}

  /** Takes each record of the main thread. For a prompt that takes turns back, gives their start. */
  read(record: JsonObject, opensTurn: boolean): string | undefined {
    const [uuid, parent] = [asString(record.uuid), asString(record.parentUuid)];
    if (uuid === undefined) return undefined;
    // A fork may begin anew after the records that it copied.
    const root = `${ROOT} ${asString(record.sessionId) ?? ''}`;
    const isFirst = this.anchors.size === 0;
    const above = parent === undefined ? root : (this.anchors.get(parent) ?? `${UNSEEN}${parent}`);
    const isSpoken = opensTurn || record.type === 'assistant' || startsAfresh(record);
    const isCopy = this.anchors.has(uuid);
    this.anchors.set(uuid, isSpoken ? uuid : above);
    // Where no record names its parent, all would seem to hang at the root.
    this.isChained ||= parent !== undefined;
    if (!opensTurn || isCopy || record.parentUuid === undefined) return undefined;

    const earlier = this.prompts.get(above);
    this.prompts.set(above, asTime(record.timestamp) ?? '');
    if (earlier) return this.isChained ? earlier : undefined;
    const mayLieBefore = above === root || above.startsWith(UNSEEN);
    return mayLieBefore && !isFirst && this.path ? lookBack(this.path, uuid) : undefined;
  }
}

/** Whether the record is a prompt, or another message that opens a turn. */
export function isOpening(record: JsonObject): boolean {
  const { content } = asObject(record.message);
  if (record.type !== 'user' || record.isMeta === true || record.isCompactSummary === true)
    return false;
  if (asArray(content).some((block) => asObject(block).type === 'tool_result')) return false;
  const { kind } = readUserText(saidIn(content));
  return kind === 'typed' || kind === 'plan';
}

/** The conversation goes on from here with no parent, and nothing was taken back. */
function startsAfresh({ subtype, message }: JsonObject): boolean {
  const { content } = asObject(message);
  return (
    subtype === 'compact_boundary' || asString(content)?.includes('<command-name>/clear<') === true
  );
}

function lookBack(path: string, uuid: string): string | undefined {
  const whole = new Rewinds();
  for (const record of recordsIn(path)) {
    const from = record.isSidechain === true ? undefined : whole.read(record, isOpening(record));
    if (record.uuid === uuid) return from;
  }
  return undefined;
}
