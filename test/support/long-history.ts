import { ClaudeSession } from './claude-session.js';

const HOUR = 3_600_000;

export const nameAt = (number) => `s${String(number).padStart(4, '0')}`;

/** Imports one-turn sessions that start an hour apart, the first of them on 1 January 2026. */
export function importMany(repo, from, count) {
  for (let number = from; number < from + count; number++) {
    const start = Date.UTC(2026, 0) + number * HOUR;
    const id = nameAt(number);
    new ClaudeSession(repo, id, { hooks: false, start })
      .prompt(`Add a coupon field named topic-${id}`)
      .write(`src/${id}.js`, `export const valueOfSession = "${id} and no other";\n`)
      .reply('Done.');
  }
  repo.run('import');
}
