import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { STORY } from '../story.js';

const ID = 'ses_d51cbe444ffe7RHOuJmvkybITs';
export const CREDENTIAL = 'the refresh token of an account';

export const text = (words, more) => ({ type: 'text', text: words, ...more });
export const user = (...parts) => ({ info: { role: 'user' }, parts });
export const assistant = (parts, info) => ({ info: { role: 'assistant', ...info }, parts });
export const tool = (name, input, state) => ({
  type: 'tool',
  tool: name,
  state: { status: state?.error ? 'error' : 'completed', input, ...state },
});

/** Writes sessions, each `{id, parent, messages}`, into OpenCode's database. Returns its path. */
export function writeDatabase(repo, sessions) {
  const folder = join(repo.env.HOME ?? repo.world.home, '.local/share/opencode');
  mkdirSync(folder, { recursive: true });
  const path = join(folder, 'opencode.db');
  const database = new Database(path);
  database.exec(`
    CREATE TABLE IF NOT EXISTS session (id PRIMARY KEY, parent_id, directory, time_created, time_updated);
    CREATE TABLE IF NOT EXISTS message (id PRIMARY KEY, session_id, time_created, data);
    CREATE TABLE IF NOT EXISTS part (id PRIMARY KEY, message_id, data);
    CREATE TABLE IF NOT EXISTS credential AS SELECT '${CREDENTIAL}' AS value`);
  const put = (table, ...row) =>
    database.prepare(`REPLACE INTO ${table} VALUES (${row.map(() => '?').join()})`).run(row);
  for (const { id, parent = null, created = STORY.start, messages } of sessions) {
    put('session', id, parent, repo.path, created, created);
    for (const [number, { info, parts }] of messages.entries()) {
      const at = STORY.start + 1000 * number;
      const message = `msg_${id}_${number}`;
      const data = { time: { created: at, completed: at + 500 }, modelID: 'gpt-5', ...info };
      put('message', message, id, at, JSON.stringify(data));
      parts.forEach((part, place) =>
        put('part', `prt_${message}_${place}`, message, JSON.stringify(part)),
      );
    }
  }
  database.close();
  return path;
}

const common = (repo) => ({ sessionID: ID, directory: repo.path });

export default {
  write(repo) {
    const { edit, failure, commit, tokens, unstored } = STORY;
    const filePath = join(repo.path, edit.path);
    const bash = ({ command, output, exit = 0 }) =>
      assistant([tool('bash', { command }, { output, metadata: { exit } })]);
    const counted = {
      input: tokens.input,
      output: tokens.output - 20,
      reasoning: 20,
      cache: { read: tokens.cacheRead, write: 0 },
    };
    const messages = [
      user(text(STORY.prompt), text(unstored, { synthetic: true })),
      assistant([
        { type: 'reasoning', text: unstored },
        tool('read', { filePath }, { output: unstored }),
      ]),
      assistant([tool('edit', { filePath, oldString: edit.before, newString: edit.after })]),
      bash(failure),
      bash(commit),
      assistant([text(STORY.reply), { type: 'step-finish', tokens: counted }], { tokens: counted }),
    ];
    return { id: ID, path: writeDatabase(repo, [{ id: ID, messages }]) };
  },
  hooks: {
    prompt: (repo, prompt) => ['chat.message', { ...common(repo), prompt }],
    command: (repo, command) => ['tool.execute.before', { ...common(repo), args: { command } }],
    denies: (reply) => typeof reply.denial === 'string',
  },
};
