import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { structuredPatch } from 'diff';

/** Really edits files and runs commands, and reports each to the hook entry as Claude Code does. */
export class ScriptedAgent {
  id = randomUUID();

  constructor(repo) {
    this.repo = repo;
    this.hook('SessionStart', { source: 'startup' });
  }

  hear(prompt) {
    console.log(`\nperson  ${prompt}`);
    this.hook('UserPromptSubmit', { prompt });
  }

  /** Saves a lesson from its own shell. Returns the words with which the person can keep it. */
  save(lesson, quote) {
    const session = `CLAUDECODE=1 CLAUDE_CODE_SESSION_ID=${this.id}`;
    console.log(`agent   saves "${lesson}"`);
    const command = `backstory learn add "${lesson}" --quote "${quote}" --paths src/total.js`;
    const stdout = this.repo.run('sh', ['-c', `${session} ${command}`]);
    const call = toolCall('Bash', { command });
    const shown = this.hook('PostToolUse', { ...call, tool_response: { stdout } });
    return /keep \w{4}/.exec(shown)[0];
  }

  read(path) {
    console.log(`agent   reads ${path}`);
    this.hook('PreToolUse', toolCall('Read', { file_path: join(this.repo.path, path) }));
  }

  say(text) {
    console.log(`agent   ${text}`);
    this.hook('Stop', { last_assistant_message: text });
  }

  run(command) {
    const { status, stdout, stderr } = this.repo.exec('sh', ['-c', command]);
    console.log(`agent   runs ${command}${status === 0 ? '' : ' (fails)'}`);
    const call = toolCall('Bash', { command });
    if (status === 0) {
      this.hook('PostToolUse', { ...call, tool_response: { stdout, stderr } });
    } else {
      const error = `Exit code ${status}\n${stdout}${stderr}`;
      this.hook('PostToolUseFailure', { ...call, error });
    }
  }

  edit(path, before, after) {
    console.log(`agent   edits ${path}`);
    const original = this.repo.read(path);
    const edited = original.replace(before, () => after);
    this.repo.write({ [path]: edited });
    const filePath = join(this.repo.path, path);
    const { hunks } = structuredPatch(path, path, original, edited);
    this.hook('PostToolUse', {
      ...toolCall('Edit', { file_path: filePath, old_string: before, new_string: after }),
      tool_response: { filePath, structuredPatch: hunks },
    });
  }

  end() {
    this.hook('SessionEnd', { reason: 'other' });
  }

  /** Prints and returns the line that the person is shown, if there is one. */
  hook(event, fields) {
    const common = { session_id: this.id, cwd: this.repo.path, hook_event_name: event };
    const answer = JSON.parse(this.repo.hook({ ...common, ...fields }) || '{}');
    const shown = answer.systemMessage ?? answer.reason;
    if (shown) console.log(`shown   ${shown}`);
    return shown;
  }
}

function toolCall(name, input) {
  return { tool_name: name, tool_input: input, tool_use_id: `toolu_${randomUUID()}` };
}
