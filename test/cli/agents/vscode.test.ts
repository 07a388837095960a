/** The payloads and records are as the source of VS Code's Copilot Chat extension writes them. */
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { learn } from '../../support/memory.js';
import { onRelease } from '../../support/released.js';
import { eventsByKind, fireHook, textsOf } from '../../support/samples.js';
import { World } from '../../support/world.js';

const ID = '4ac50e73-2222-4333-8444-555555555555';
const CLI_NAMES = { UserPromptSubmit: 'userPromptSubmitted', Stop: 'agentStop' };

class Editor {
  calls = 0;

  /** `hooksOf` are the agents whose hooks it finds in the repository. */
  constructor(repo, hooksOf) {
    const storage = join(repo.world.home, '.config/Code/User/workspaceStorage/0a1b');
    const path = join(storage, `GitHub.copilot-chat/transcripts/${ID}.jsonl`);
    Object.assign(this, { repo, hooksOf, path });
    fs.mkdirSync(dirname(path), { recursive: true });
    repo
      .at(storage)
      .write({ 'workspace.json': JSON.stringify({ folder: pathToFileURL(repo.path) }) });
    this.log('session.start', {
      sessionId: ID,
      producer: 'copilot-agent',
      vscodeVersion: '1.113.0',
    });
    this.hook('SessionStart', { source: 'new' });
  }

  log(type, data) {
    const record = { type, data, id: crypto.randomUUID(), timestamp: new Date() };
    fs.appendFileSync(this.path, `${JSON.stringify(record)}\n`);
  }

  hook(event, fields) {
    const common = { timestamp: new Date(), hook_event_name: event, session_id: ID };
    const payload = { ...common, transcript_path: this.path, cwd: this.repo.path, ...fields };
    const cliName = CLI_NAMES[event] ?? event[0].toLowerCase() + event.slice(1);
    return this.hooksOf
      .map((agent) => fireHook(this.repo, agent, agent === 'copilot' ? cliName : event, payload))
      .flatMap((answer) => answer?.hookSpecificOutput ?? []);
  }

  prompt(prompt) {
    this.log('user.message', { content: prompt });
    return this.hook('UserPromptSubmit', { prompt });
  }

  tool(toolName, input, tool_response = '', meanwhile = () => {}) {
    const toolCallId = `call_number_${++this.calls}`;
    const call = {
      tool_name: toolName,
      tool_input: input,
      tool_use_id: `${toolCallId}__vscode-17`,
    };
    this.log('assistant.message', { content: '', toolRequests: [{ toolCallId, name: toolName }] });
    const answers = this.hook('PreToolUse', call);
    this.log('tool.execution_start', { toolCallId, toolName, arguments: input });
    meanwhile();
    if (answers[0]?.permissionDecision !== 'deny')
      this.hook('PostToolUse', { ...call, tool_response });
    this.log('tool.execution_complete', { toolCallId, success: true });
    return answers;
  }

  reply(content) {
    this.log('assistant.message', { content, toolRequests: [] });
    this.hook('Stop', { stop_hook_active: false });
  }

  work() {
    const filePath = join(this.repo.path, 'src/total.js');
    const replace = { filePath, oldString: 'a + b', newString: 'round(a + b)' };
    this.prompt('Round the total');
    this.tool('read_file', { filePath }, 'Words of a file');
    this.tool(
      'replace_string_in_file',
      replace,
      `The following files were successfully edited:\n${filePath}`,
    );
    const input = `*** Begin Patch\n*** Add File: ${this.repo.path}/tax.js\n+1\n*** End Patch`;
    this.tool('apply_patch', { input });
    this.tool('run_in_terminal', { command: 'npm test' }, '1 failed\n\nCommand exited with code 1');
    this.tool('runSubagent', { description: 'Look' }, 'Found', () => {
      this.prompt('Words of the model');
      this.log('assistant.message', { content: 'Found' });
    });
    this.reply('It is rounded.');
  }
}

function setUp(hooksOf) {
  const repo = new World().repo();
  repo.run('init', ...hooksOf.flatMap((agent) => ['--agent', agent]));
  return repo;
}

describe.each([[['copilot']], [['claude-code']], [['claude-code', 'copilot']]])(
  'through the hooks of %j',
  (hooksOf) => {
    test('a session is recorded once, with the output that only hooks have', async () => {
      const repo = setUp(hooksOf);
      new Editor(repo, hooksOf).work();
      await repo.world.settle();
      expect(repo.json('list')).toMatchObject([{ id: ID, agent: 'copilot' }]);
      const ofKind = eventsByKind(repo, ID);
      expect(textsOf(ofKind('prompt'))).toEqual(['Round the total']);
      expect(ofKind('reply')).toMatchObject([
        { text: 'Found', subagent: expect.any(String) },
        { text: 'It is rounded.' },
      ]);
      expect(ofKind('read')).toMatchObject([{ path: 'src/total.js' }]);
      expect(ofKind('edit')).toMatchObject([
        { path: 'src/total.js', added: 1 },
        { path: 'tax.js' },
      ]);
      expect(ofKind('command')).toMatchObject([{ command: 'npm test', exit: 1, failed: true }]);
      const again = repo.json('import');
      expect(again).toMatchObject({ imported: 0, updated: 0, unchanged: 1 });
      expect(again).not.toHaveProperty('gaps');
      expect(repo.everyObject()).not.toContain('Words of a file');
    });

    test('it is told a learning, and what a guard stops never counts as done', async () => {
      const repo = setUp(hooksOf);
      const fact = 'Invoice totals are integer cents, so round the tax once, at the end';
      learn(repo, fact);
      learn(repo, 'Nobody deploys', '--deny-command', 'sh deploy.sh', '--deny-path', 'src/');
      const editor = new Editor(repo, hooksOf);
      expect(editor.prompt('Add tax to the invoice total')).toMatchObject([
        { hookEventName: 'UserPromptSubmit', additionalContext: expect.stringContaining(fact) },
      ]);
      const denial = [{ hookEventName: 'PreToolUse', permissionDecision: 'deny' }];
      const replacements = [
        { filePath: join(repo.path, 'src/a.js'), oldString: 'a', newString: 'b' },
      ];
      expect(editor.tool('run_in_terminal', { command: 'sh deploy.sh' })).toMatchObject(denial);
      expect(editor.tool('multi_replace_string_in_file', { replacements })).toMatchObject(denial);
      editor.reply('I may not.');
      await repo.world.settle();
      repo.run('import');
      const ofKind = eventsByKind(repo, ID);
      expect(ofKind('refusal')).toMatchObject([{ by: 'policy' }, { by: 'policy' }]);
      expect([...ofKind('command'), ...ofKind('edit')]).toEqual([]);
    });
  },
);

test('with no transcript, payloads are the source, and a failed or skipped call is not done', () => {
  const repo = setUp(['claude-code']);
  const fire = (hookEventName, fields) => {
    const common = { timestamp: new Date(), cwd: repo.path, sessionId: ID, hookEventName };
    fireHook(repo, 'claude-code', hookEventName, { ...common, ...fields });
  };
  const used = (tool_name, tool_input, tool_response) =>
    fire('PostToolUse', { tool_name, tool_input, tool_response });
  fire('UserPromptSubmit', { prompt: 'Tidy up' });
  used('editFiles', { files: ['src/main.ts'] }, 'File edited successfully');
  used('replace_string_in_file', { filePath: 'a.js' }, 'String replacement failed: no match');
  used('run_in_terminal', { command: 'rm -r src' }, 'The user chose to skip the tool call');
  const work = repo.events(ID).filter(({ kind }) => kind !== 'head');
  expect(work.map(({ kind }) => kind)).toEqual(['prompt', 'edit', 'tool', 'refusal']);
});

test("a past session is imported from the editor's storage", () => {
  const repo = new World().repo();
  new Editor(repo, []).work();
  expect(repo.world.repo('other').json('import').imported).toBe(0);
  expect(repo.json('import', '--dry-run', repo.world.home).imported).toBe(1);
  expect(repo.json('import').imported).toBe(1);
  expect(repo.json('view', ID)).toMatchObject({
    changes: { files: [{ path: 'src/total.js' }, { path: 'tax.js' }] },
    review_hints: { tests_run: true, tests_passed: null },
  });
});

test("one that the release read as the CLI's does not double", (context) => {
  const repo = new World().repo();
  const editor = new Editor(repo, []);
  editor.work();
  onRelease(repo, context).run('import', editor.path);
  repo.run('import');
  expect(repo.json('view', ID).activity.tools).toEqual({
    apply_patch: 1,
    read_file: 1,
    replace_string_in_file: 1,
    run_in_terminal: 1,
    runSubagent: 1,
  });
});
