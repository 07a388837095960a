import { asCount, asObject, asString, asTime, type JsonObject } from '../../base/json.js';
import { wordSet } from '../../base/text.js';
import { shortId } from '../../events/event-id.js';
import type { Observation, Origin } from '../../events/observation.js';
import { AwaitedResults, unknownRecord } from '../gaps.js';
import type { Message, SessionInfo } from './records.js';
import { observeToolPart } from './tool-parts.js';

const SHELL_MODE = 'The following tool was executed by the user';
const PART_TYPES = wordSet(
  'agent compaction file patch reasoning retry snapshot step-finish step-start subtask text tool',
);
const FINISHED: unknown[] = ['completed', 'error'];

/** Reads one session's messages, in order. What is still being written is left for later. */
export class MessageReader {
  private readonly results = new AwaitedResults();
  private readonly subagent: string | undefined;
  private lastPrompt: string | undefined;
  /** After a context overflowed, OpenCode sends the last prompt again. */
  private mayReplay = false;
  private isShellMode = false;
  private time = new Date(0).toISOString();

  constructor(private readonly session: SessionInfo) {
    this.subagent = session.parentID && shortId(session.id);
  }

  read(message: Message): Observation[] {
    const { id, role, time } = message.info;
    const at = asTime(asObject(time).created ?? this.session.time.created);
    if (typeof id !== 'string' || !at || (role !== 'user' && role !== 'assistant')) {
      const place = { id: asString(id) ?? `${this.session.id} ${at ?? ''}`, at: at ?? this.time };
      return [unknownRecord(place, role)];
    }
    this.time = at;
    const origin = { id: shortId(id), at, subagent: this.subagent };
    const unknown = message.parts.flatMap(({ type }, position) =>
      PART_TYPES.has(asString(type) ?? '')
        ? []
        : unknownRecord({ ...origin, id: `${id}:${position}` }, type),
    );
    if (role === 'user') return [...this.readUser(message, origin), ...unknown];
    // A prompt is stored at once, also while a call runs.
    this.results.goOn(this.subagent);
    return [...this.readAssistant(message, origin), ...unknown];
  }

  finish(): Observation[] {
    return this.results.missing();
  }

  private readUser({ parts }: Message, origin: Origin): Observation[] {
    this.isShellMode = parts.some(({ synthetic, text }) => synthetic && text === SHELL_MODE);
    const compaction = parts.find(({ type }) => type === 'compaction');
    if (compaction) {
      this.mayReplay = compaction.overflow === true;
      return [{ ...origin, kind: 'compaction', trigger: compaction.auto ? 'auto' : 'manual' }];
    }
    // A sub-agent's prompts were written by the model.
    const prompt = this.subagent ? undefined : promptIn(parts);
    if (!prompt) return [];
    const isReplay = this.mayReplay && prompt.text === this.lastPrompt;
    this.mayReplay = false;
    this.lastPrompt = prompt.text;
    return isReplay ? [] : [{ ...origin, kind: 'prompt', ...prompt }];
  }

  private readAssistant({ info, parts }: Message, origin: Origin): Observation[] {
    const completed = asTime(asObject(info.time).completed);
    const cwd = asString(asObject(info.path).cwd) ?? this.session.directory;
    // The text of a compaction is OpenCode's own summary.
    const found = (info.summary === true ? [] : parts).flatMap((part, position): Observation[] => {
      const id = shortId(asString(part.id) ?? `${origin.id}:${position}`);
      const { start, end } = asObject(asObject(part.state).time ?? part.time);
      const own = { ...origin, id, at: asTime(end) ?? asTime(start) ?? origin.at };
      if (part.type === 'tool') {
        if (!FINISHED.includes(asObject(part.state).status))
          this.results.expect(id, own, part.tool);
        return observeToolPart(part, { origin: own, cwd, isPersons: this.isShellMode });
      }
      const text = isSpoken(part) && (end ?? completed) ? asString(part.text)?.trim() : undefined;
      return text ? [{ ...own, kind: 'reply', text }] : [];
    });
    if (!completed) return found;

    const ending = { ...origin, at: completed };
    // A fork begins with copies of its parent's messages, which were paid for there.
    const isCopy = Date.parse(origin.at) < (this.session.time.created ?? 0);
    if (!isCopy) found.push(...usageOf(info, ending));
    if (asObject(info.error).name === 'MessageAbortedError') {
      this.results.interrupt();
      if (!this.subagent) found.push({ ...ending, id: `${origin.id}:stop`, kind: 'interrupt' });
    }
    return found;
  }
}

/** Synthetic text is an attached file, OpenCode's own words, or a plugin's. */
function isSpoken({ type, synthetic, ignored }: JsonObject): boolean {
  return type === 'text' && !synthetic && !ignored;
}

function promptIn(parts: readonly JsonObject[]): { text: string; command?: string } | undefined {
  const spoken = parts.filter(isSpoken);
  const mark = asObject(asObject(spoken[0]?.metadata).backstory);
  const command = asString(mark.command ?? parts.find(({ type }) => type === 'subtask')?.command);
  if (command) return { command: `/${command}`, text: unquoted(asString(mark.arguments) ?? '') };
  const text = unquoted(spoken.map((part) => asString(part.text) ?? '').join('\n'));
  return text === '' ? undefined : { text };
}

/** `opencode run` puts quotes around an argument that has spaces. */
function unquoted(given: string): string {
  const text = given.trim();
  const inner = text.slice(1, -1);
  const isWrapped = text === `"${inner}"` && inner.includes(' ') && !/(?<!\\)"/.test(inner);
  return isWrapped ? inner.replaceAll('\\"', '"').trim() : text;
}

/** OpenCode counts cached tokens outside the input, and reasoning outside the output. */
function usageOf(info: JsonObject, origin: Origin): Observation[] {
  const tokens = asObject(info.tokens);
  const cache = asObject(tokens.cache);
  const counts = {
    input: asCount(tokens.input) ?? 0,
    output: (asCount(tokens.output) ?? 0) + (asCount(tokens.reasoning) ?? 0),
    cacheRead: asCount(cache.read) ?? 0,
    cacheWrite: asCount(cache.write) ?? 0,
  };
  if (Object.values(counts).every((count) => count === 0)) return [];
  const model = asString(info.modelID) ?? 'unknown';
  return [{ ...origin, id: `${origin.id}:${counts.output}`, kind: 'usage', model, ...counts }];
}
