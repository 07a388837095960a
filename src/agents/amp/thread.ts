import { asArray, asCount, asObject, asString, asTime, type JsonObject } from '../../base/json.js';
import { shortId } from '../../events/event-id.js';
import type { Observation, Origin } from '../../events/observation.js';
import { AwaitedResults, unknownRecord } from '../gaps.js';
import { observeToolRun, pathOf } from './tool-runs.js';

const ROLES: unknown[] = ['user', 'assistant', 'info'];
const KNOWN_BLOCK = /^(text|image|summary|(redacted_)?thinking|tool_use|tool_result)$/;

export function directoryOf(thread: JsonObject): string | undefined {
  const { workingDirectory, trees } = asObject(asObject(thread.env).initial);
  return pathOf(workingDirectory) ?? pathOf(asObject(asArray(trees)[0]).uri);
}

export function observeThread(thread: JsonObject, modifiedAt: string): Observation[] {
  const cwd = directoryOf(thread);
  const calls = new Map<unknown, JsonObject>();
  const results = new AwaitedResults();
  const started = asTime(thread.created);
  let at = started;
  const found: Observation[] = [];

  for (const [position, message] of asArray(thread.messages).map(asObject).entries()) {
    const blocks = blocksOf(message);
    // Old files time only a person's messages. The others follow in order.
    at = timeOf(message, blocks) ?? (at ? asTime(Date.parse(at) + 1) : undefined) ?? modifiedAt;
    // Messages are numbered within their thread, and equal ids would mark threads as forks.
    const id = shortId(`${String(thread.id)}:${asCount(message.messageId) ?? position}`);
    const origin = { id, at };

    found.push(...wordsIn(message, blocks, origin));
    if (!ROLES.includes(message.role)) found.push(unknownRecord(origin, message.role));
    if (message.role === 'assistant') results.goOn(undefined);
    for (const block of blocks) {
      if (!KNOWN_BLOCK.test(asString(block.type) ?? ''))
        found.push(unknownRecord(origin, block.type));
      if (block.type === 'tool_use') {
        calls.set(block.id, block);
        results.expect(block.id, { id: String(asString(block.id)), at }, block.name);
      }
      if (block.type === 'summary') found.push({ id: `${id}:summary`, at, kind: 'compaction' });
      const call = block.type === 'tool_result' && calls.get(block.toolUseID);
      if (!call) continue;
      const own = { id: shortId(String(asString(call.id))), at };
      const observed = observeToolRun(call, asObject(block.run), own, cwd);
      if (observed.length > 0) results.receive(call.id);
      found.push(...observed);
    }
    found.push(...usageOf(asObject(message.usage), origin));
    if (asObject(message.state).type === 'cancelled') {
      results.interrupt();
      found.push({ id: `${id}:stop`, at, kind: 'interrupt' });
    }
  }

  const [first] = found;
  if (!first) return [];
  // The ledger repeats the messages' counts, without their cached tokens.
  const ledger = found.some(({ kind }) => kind === 'usage') ? [] : ledgerOf(thread, first.at);
  return [...headOf(thread, started ?? first.at), ...found, ...ledger, ...results.missing()];
}

function blocksOf({ content }: JsonObject): JsonObject[] {
  return typeof content === 'string'
    ? [{ type: 'text', text: content }]
    : asArray(content).map(asObject);
}

function timeOf({ meta, usage }: JsonObject, [block]: readonly JsonObject[]): string | undefined {
  return (
    asTime(asObject(meta).sentAt) ?? asTime(block?.startTime) ?? asTime(asObject(usage).timestamp)
  );
}

/** An `info` message is Amp's own. */
function wordsIn(message: JsonObject, blocks: JsonObject[], origin: Origin): Observation[] {
  const text = blocks
    .flatMap((block) => (block.type === 'text' && !block.hidden && asString(block.text)) || [])
    .join('\n')
    .trim();
  if (text === '' || asObject(message.state).type === 'streaming') return [];
  if (message.role === 'user') return [{ ...origin, kind: 'prompt', text }];
  return message.role === 'assistant' ? [{ ...origin, kind: 'reply', text }] : [];
}

function usageOf(usage: JsonObject, origin: Origin): Observation[] {
  const counts = {
    input: asCount(usage.inputTokens) ?? 0,
    output: asCount(usage.outputTokens) ?? 0,
    cacheRead: asCount(usage.cacheReadInputTokens) ?? 0,
    cacheWrite: asCount(usage.cacheCreationInputTokens) ?? 0,
  };
  if (Object.values(counts).every((count) => count === 0)) return [];
  const model = asString(usage.model) ?? 'unknown';
  return [{ ...origin, id: `${origin.id}:${counts.output}`, kind: 'usage', model, ...counts }];
}

function ledgerOf(thread: JsonObject, start: string): Observation[] {
  return asArray(asObject(thread.usageLedger).events)
    .map(asObject)
    .flatMap(({ model, tokens, timestamp }, position) => {
      const { input, output } = asObject(tokens);
      const id = shortId(`${String(thread.id)}:ledger:${position}`);
      const origin = { id, at: asTime(timestamp) ?? start };
      return usageOf({ model, inputTokens: input, outputTokens: output }, origin);
    });
}

function headOf(thread: JsonObject, at: string): Observation[] {
  const [tree] = asArray(asObject(asObject(thread.env).initial).trees);
  const branch = asString(asObject(asObject(tree).repository).ref)?.replace(/^refs\/heads\//, '');
  return branch ? [{ id: 'head', at, kind: 'head', branch }] : [];
}
