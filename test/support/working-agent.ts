import { rmSync } from 'node:fs';
import { structuredPatch } from 'diff';
import { ClaudeSession } from './claude-session.js';

const MINUTE = 60_000;

/** The time in a scratch repository, which sessions and commits both move on. It starts long ago. */
export class Clock {
  now = Date.UTC(2026, 0, 5, 9);

  /** The repository, with git's dates set to a few minutes later. */
  later(repo, minutes = 5) {
    this.now += minutes * MINUTE;
    const date = new Date(this.now).toISOString();
    return repo.withEnv({ GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
  }
}

/** A session whose edits really change the checkout. It leaves a transcript, to be imported. */
export class WorkingAgent extends ClaudeSession {
  constructor(repo, id, time, prompt) {
    time.later(repo);
    const branch = repo.git('branch', '--show-current');
    super(repo, id, { hooks: false, start: time.now, branch });
    this.time = time;
    this.prompt(prompt);
  }

  line(type, fields) {
    this.clock = Math.max(this.clock, this.time.now);
    super.line(type, fields);
    this.time.now = this.clock;
    return this;
  }

  /** Gives a file this content. */
  save(path, content) {
    const before = this.repo.exists(path) ? this.repo.read(path) : undefined;
    this.repo.write({ [path]: content });
    if (before === undefined) return this.write(path, content);
    const filePath = this.absolute(path);
    const { hunks } = structuredPatch('', '', before, content, '', '', { context: 3 });
    return this.tool('Edit', { file_path: filePath }, { filePath, structuredPatch: hunks });
  }

  replace(path, before, after) {
    return this.save(
      path,
      this.repo.read(path).replace(before, () => after),
    );
  }

  remove(path) {
    rmSync(this.absolute(path));
    return this.bash(`rm ${path}`);
  }

  testsPass() {
    return this.bash('npm test', 'Tests: 5 passed, 5 total');
  }

  testsFail() {
    return this.bash(
      'npm test | tail',
      'FAIL test/cart.test.js\nTests: 1 failed, 4 passed, 5 total',
    );
  }

  /** Ends the turn, and imports the session. */
  done(reply = 'Done.') {
    this.reply(reply).repo.run('import');
    return this;
  }
}
