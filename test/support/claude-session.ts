import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';

/**
 * Writes a transcript and calls the hooks as Claude Code does, for tests that need many sessions or
 * odd ones. test/agents holds the tests of the real program.
 *
 * With `hooks: false` it leaves only a transcript, to import. With `transcript: false`, only hooks.
 */
export class ClaudeSession {
  count = 0;

  constructor(repo, id, { hooks = true, transcript = true, start = Date.now(), ...more } = {}) {
    Object.assign(this, { repo, id, hooks, clock: new Date(start).getTime(), branch: 'main' });
    Object.assign(this, { cwd: repo.path, idPrefix: id, ...more });
    const folder = join(repo.env.HOME ?? repo.world.home, '.claude', 'projects');
    const project = this.cwd.replace(/[^A-Za-z0-9]/g, '-');
    this.path = transcript ? join(folder, project, `${encodeURIComponent(id)}.jsonl`) : undefined;
  }

  start(source = 'startup') {
    return this.hook('SessionStart', { source });
  }

  prompt(text) {
    this.hook('UserPromptSubmit', { prompt: text });
    return this.line('user', { message: { role: 'user', content: text } });
  }

  /** The agent's last words, which end the turn. */
  reply(text) {
    this.assistant({ type: 'text', text });
    return this.hook('Stop', { last_assistant_message: text });
  }

  end() {
    return this.hook('SessionEnd', { reason: 'other' });
  }

  bash(command, output = '', exit = 0) {
    if (exit !== 0) return this.failedTool('Bash', { command }, `Exit code ${exit}\n${output}`);
    return this.tool('Bash', { command }, { stdout: output, stderr: '' }, output);
  }

  read(path, content) {
    return this.tool('Read', { file_path: this.absolute(path) }, { file: { content } }, content);
  }

  write(path, content) {
    const filePath = this.absolute(path);
    const response = { type: 'create', filePath, content, structuredPatch: [] };
    return this.tool('Write', { file_path: filePath, content }, response);
  }

  edit(path, before, after) {
    const filePath = this.absolute(path);
    const [removed, added] = [before.split('\n'), after.split('\n')];
    const lines = [...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)];
    const sizes = { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length };
    const input = { file_path: filePath, old_string: before, new_string: after };
    return this.tool('Edit', input, { filePath, structuredPatch: [{ ...sizes, lines }] });
  }

  /** The person says no to a tool call, which fires no hook. */
  refuse(name, input, words) {
    const text =
      "The user doesn't want to proceed with this tool use. The tool use was rejected (eg. if it " +
      'was a file edit, the new_string was NOT written to the file). To tell you how to proceed, ' +
      `the user said:\n${words}`;
    return this.result(this.call(name, input), text, `Error: ${text}`, true);
  }

  /** A whole turn that edits one file. */
  turn(prompt, path = 'src/app.js') {
    return this.prompt(prompt).edit(path, 'old();', `change${this.count}();`).reply('Done.');
  }

  tool(name, input, response, text = 'ok') {
    const id = this.call(name, input);
    const fields = { tool_name: name, tool_input: input, tool_use_id: id };
    this.hook('PostToolUse', { ...fields, tool_response: response });
    return this.result(id, text, response, false);
  }

  failedTool(name, input, error, { firesHook = true } = {}) {
    const id = this.call(name, input);
    const fields = { tool_name: name, tool_input: input, tool_use_id: id };
    if (firesHook) this.hook('PostToolUseFailure', { ...fields, error });
    return this.result(id, error, `Error: ${error}`, true);
  }

  payload(event, fields = {}) {
    const common = { session_id: this.id, transcript_path: this.path, cwd: this.cwd };
    return JSON.stringify({ ...common, hook_event_name: event, ...fields });
  }

  hook(event, fields) {
    if (!this.hooks) return this;
    const { status, stdout, stderr } = this.repo.exec(
      'backstory',
      ['log', event],
      this.payload(event, fields),
    );
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    this.lastHookOutput = stdout;
    return this;
  }

  line(type, fields) {
    const uuid = `${this.idPrefix}-${++this.count}`;
    const timestamp = new Date((this.clock += 1000)).toISOString();
    const common = { uuid, timestamp, sessionId: this.id, cwd: this.cwd, gitBranch: this.branch };
    Object.assign(common, { parentUuid: this.last ?? null });
    this.last = uuid;
    if (this.path) {
      mkdirSync(dirname(this.path), { recursive: true });
      appendFileSync(this.path, `${JSON.stringify({ type, ...common, ...fields })}\n`);
    }
    return this;
  }

  assistant(block) {
    const { usage = { input_tokens: 100, output_tokens: 10 } } = this;
    const id = this.replyId ?? `msg-${this.idPrefix}-${this.count}`;
    const message = { id, role: 'assistant', model: 'claude-sonnet-4-5', content: [block], usage };
    return this.line('assistant', { message });
  }

  call(name, input) {
    const id = this.callId ?? `toolu-${this.idPrefix}-${this.count + 1}`;
    this.assistant({ type: 'tool_use', id, name, input });
    return id;
  }

  result(id, text, toolUseResult, isError) {
    const block = { type: 'tool_result', tool_use_id: id, content: text, is_error: isError };
    return this.line('user', { message: { role: 'user', content: [block] }, toolUseResult });
  }

  absolute(path) {
    return path.startsWith('/') ? path : join(this.cwd, path);
  }
}
