import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { needs } from './programs.js';

/** A real terminal, in a tmux server of its own, or the one that listens on `socket`. */
export class Terminal {
  constructor(repo, context, command, { columns = 80, rows = 24, socket = '' } = {}) {
    needs('tmux', context);
    this.repo = repo.withEnv({ LANG: 'C.UTF-8', SHELL: '/bin/sh' });
    this.socket = socket || join(repo.world.root, `tmux-${Math.random().toString(36).slice(2, 8)}`);
    const size = ['-x', String(columns), '-y', String(rows)];
    this.tmux('new-session', '-d', ...size, `${command}; echo "exited with $?"; cat`);
    onTestFinished(() => void this.tmux('kill-server'));
  }

  tmux(...args) {
    return this.repo.exec('tmux', ['-f', '/dev/null', '-S', this.socket, ...args]).stdout;
  }

  /** With `colours`, their escape sequences stay. */
  screen({ colours = false } = {}) {
    return this.tmux('capture-pane', '-p', ...(colours ? ['-e'] : []));
  }

  /** Keys by tmux's names, such as `Enter` or `C-u`. */
  press(...keys) {
    this.tmux('send-keys', ...keys);
    return this;
  }

  type(text) {
    return this.press('-l', '--', text);
  }

  paste(text) {
    this.tmux('set-buffer', '--', text);
    this.tmux('paste-buffer', '-p');
    return this;
  }

  resize(columns, rows) {
    this.tmux('resize-window', '-x', String(columns), '-y', String(rows));
    return this;
  }

  /** Waits until the screen has this text or pattern, and returns the screen. */
  async shows(wanted) {
    await this.poll().toMatch(wanted);
    return this.screen();
  }

  async loses(unwanted) {
    await this.poll().not.toMatch(unwanted);
  }

  poll() {
    return expect.poll(() => this.screen(), { timeout: 40_000, interval: 100 });
  }
}
