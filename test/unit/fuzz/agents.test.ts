/** Each agent's transcripts and payloads, damaged, and taken all the way to events and a summary. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { freshProgress } from '../../../src/agents/adapter.js';
import { agentOfLog, describeLog, readPayloadLog } from '../../../src/agents/foreign/log-folder.js';
import { HOOK_PROTOCOLS } from '../../../src/agents/hook-registry.js';
import { adapterNamed, ADAPTERS } from '../../../src/agents/registry.js';
import { emptyDrafter, nextDrafts } from '../../../src/analysis/drafts/drafter.js';
import { summarizeEvents } from '../../../src/analysis/summary/summarize.js';
import { summarySchema } from '../../../src/analysis/summary/schema.js';
import { Checkouts } from '../../../src/capture/checkouts.js';
import { EventMaker } from '../../../src/capture/event-maker.js';
import { FingerprintSearch } from '../../../src/capture/rules/fingerprints.js';
import { byTime } from '../../../src/events/schema.js';
import { redactBuiltIn } from '../../../src/redact/redactor.js';
import { parseEvent } from '../../../src/store/shadow-branch.js';
import { ClaudeSession } from '../../support/claude-session.js';
import { changed, changesTo, holds, scratchFolder, textOf } from '../../support/fuzz.js';
import { linesOf, recordsOf, sampleFor } from '../../support/samples.js';
import { standIns, STORY } from '../../support/story.js';
import { Repo } from '../../support/world.js';

const home = scratchFolder();
const repo = new Repo({ home }, join(home, 'shop'));
const SECRET = STORY.failure.output.split(' ').at(-1);
const WORDS = [` ${SECRET} `, 'Exit code 1', '@@ -1 +1 @@\n', '*** Add File: a\n', '<', '>'];
const AT = '2026-03-02T09:00:00.000Z';

async function expectStorable(observations) {
  const maker = new EventMaker({
    unseenSecrets: new FingerprintSearch('secret', []),
    config: { capture: 'full', commands: {} },
    checkouts: new Checkouts([{ path: repo.path, workTree: repo.path }]),
    commits: { exists: async () => true, madeBy: async () => [], includesTurn: async () => false },
    isIgnored: async () => false,
    redact: redactBuiltIn,
  });
  const events = (await maker.make(observations)).sort(byTime);
  const drafter = emptyDrafter();
  for (const event of events) {
    const line = JSON.stringify(event);
    expect(parseEvent(line), line).toBeDefined();
    // An id is the agent's own, and holds nothing that was said.
    expect(JSON.stringify({ ...event, id: '' })).not.toContain(SECRET);
    expect(event.path ?? '').not.toMatch(/^\/|(^|\/)\.\.(\/|$)/);
    nextDrafts(drafter, event);
  }
  const header = { agent: 'codex', id: 's1', author: 'Dev', start: AT };
  summarySchema.parse(JSON.parse(JSON.stringify(summarizeEvents(header, events))));
  return events;
}

function recordsInText(text) {
  return /^\{\s*\n/.test(text) ? [JSON.parse(text)] : recordsOf(text);
}

const sample = (name) => recordsInText(sampleFor(repo, name));
const SAMPLES = [
  ['codex', 'codex/rollout.jsonl'],
  ['codex', 'codex/rollout-0.63.jsonl'],
  ['codex', 'codex/rollout-0.128.jsonl'],
  ['codex', 'codex/rollout-direct-tools.jsonl'],
  ['copilot', 'copilot/events.jsonl'],
  ['gemini-cli', 'gemini-cli/transcripts/session-2026-12-25T17-26-7fe43b19.jsonl'],
  ['opencode', 'opencode/export.json'],
].map(([agent, name]) => {
  repo.write({ [name]: '' });
  return { agent, name, path: join(repo.path, name), records: sample(name) };
});
// OpenCode's stand-in writes a database, whose rows are read as its export is.
const STORIES = (await standIns())
  .filter(([agent]) => agent !== 'opencode')
  .map(([agent, { write }]) => {
    const { path } = write(repo);
    return { agent, name: agent, path, records: recordsInText(readFileSync(path, 'utf8')) };
  });

test.each([...STORIES, ...SAMPLES])('the transcript $name', async ({ agent, path, records }) => {
  const adapter = adapterNamed(agent);
  const eventsIn = (written) => {
    writeFileSync(path, linesOf(written));
    const read = (transcript) => [...adapter.readTranscript(transcript, freshProgress())].flat();
    for (const other of ADAPTERS) other.findTranscripts(path);
    return expectStorable(adapter.findTranscripts(path).flatMap(read));
  };
  expect((await eventsIn(records)).length).toBeGreaterThan(3);
  await holds(25, changesTo(records, WORDS), (changes) => eventsIn(changed(records, changes)));
});

function claudePayloads() {
  const session = new ClaudeSession(repo, 's1', { transcript: false });
  const payloads = [];
  session.hook = (event, fields) => {
    payloads.push(JSON.parse(session.payload(event, fields)));
    return session;
  };
  session.start().turn('Round it').read('a.js', 'x').write('b.js', 'y\n');
  session.bash('npm test', 'FAIL', 1).bash(STORY.commit.command, STORY.commit.output);
  return [...payloads, { ...payloads[2], hook_event_name: 'PreToolUse' }];
}

function cursorPayloads() {
  const shell = { tool_name: 'Shell', tool_use_id: 't1', tool_input: { command: 'npm test' } };
  return Object.entries({
    beforeSubmitPrompt: { prompt: 'Round it' },
    preToolUse: shell,
    postToolUse: { ...shell, tool_output: '{"exitCode":1,"output":"FAIL"}', duration: 1.5 },
    postToolUseFailure: { ...shell, error_message: 'No', failure_type: 'error' },
    afterFileEdit: { file_path: 'a.js', edits: [{ old_string: 'a', new_string: 'b' }] },
    afterAgentResponse: { text: 'Done.' },
    stop: { status: 'aborted' },
  }).map(([hook_event_name, fields]) => {
    return { hook_event_name, conversation_id: 'c1', workspace_roots: [repo.path], ...fields };
  });
}

const PAYLOADS = [
  ['claude-code', claudePayloads()],
  ['cursor', cursorPayloads()],
  ...['codex', 'copilot', 'gemini-cli'].map((agent) => [agent, sample(`${agent}/hooks.jsonl`)]),
];

test.each(PAYLOADS)("%s's payloads, whichever agent's hook gets them", async (agent, records) => {
  const eventsIn = (sent, reader) => {
    const observations = sent.flatMap((record, number) => {
      const event = records[number].hook ?? records[number].hook_event_name;
      const payload = Object(records[number].hook ? record?.input : record);
      const protocol = HOOK_PROTOCOLS.get(reader);
      protocol.borrower?.(payload, {});
      protocol.momentOf(event, payload);
      expect(protocol.describe(event, payload, {}).sessionId ?? '').toBeTypeOf('string');
      const stamp = { id: `p${number}`, at: AT, event, hasTranscript: false };
      return adapterNamed(reader).readPayload(payload, stamp);
    });
    return expectStorable(observations);
  };
  expect((await eventsIn(records, agent)).length).toBeGreaterThan(3);
  const reader = fc.oneof(fc.constant(agent), fc.constantFrom(...HOOK_PROTOCOLS.keys()));
  await holds(60, changesTo(records, WORDS), reader, (changes, name) =>
    eventsIn(changed(records, changes), name),
  );
});

test.each(PAYLOADS)("a log folder of %s's payloads", async (agent, records) => {
  const path = join(home, agent, 'events.jsonl');
  mkdirSync(join(home, agent));
  const eventsIn = (written, metadata) => {
    writeFileSync(path, linesOf(written));
    writeFileSync(join(home, agent, 'metadata.json'), metadata);
    const log = describeLog(path);
    const adapter = log && agentOfLog(log);
    return expectStorable(adapter ? [...readPayloadLog(log, adapter, freshProgress())].flat() : []);
  };
  expect((await eventsIn(records, '{}')).length).toBeGreaterThan(3);
  await holds(15, changesTo(records, WORDS), textOf(['{"agent":', '}']), (changes, metadata) =>
    eventsIn(changed(records, changes), metadata),
  );
});

test('any shell command and output give events that can be stored', async () => {
  const words = `npm test cat echo tee sed -i s/a/b/ git commit bash -c find -exec cd mv rm printf
    .env EOF if then fi for do done case esac && || | ; & > >> < << <<< $( ) ( { } [[ ]] $? \${ \`
    sudo env A=1 xargs npx ssh python3 cp ../x`.split(/\s+/);
  const command = textOf([...words.map((word) => `${word} `), WORDS[0]], 25);
  const output = textOf(['FAIL a\n', 'Error: ', '1 passed', '[main abc1234] ', WORDS[0]]);
  await holds(500, command, output, fc.constantFrom(0, 1, null), async (command, output, exit) => {
    const seen = { kind: 'command', id: 'c', at: AT, cwd: repo.path, command, output, exit };
    expect(await expectStorable([seen])).toContainEqual(expect.objectContaining({ id: 'c', exit }));
  });
});
