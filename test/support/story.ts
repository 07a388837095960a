import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';

/** The one session that every stand-in writes, in this order, in its agent's own format. */
export const STORY = {
  start: Date.parse('2026-03-02T09:00:00Z'),
  prompt: 'Round the café total to cents',
  /** Anything that the agent keeps and no person said: vendor prompts, thinking, file reads. */
  unstored: 'Words that must never be stored',
  edit: {
    path: 'src/total.js',
    before: 'return prices.reduce(add, 0);',
    after: 'return roundToCents(prices.reduce(add, 0));',
  },
  failure: {
    command: 'npm test',
    exit: 1,
    output: `Error: login failed with ${['ghp', 'Zq8Lw2Xc7Vb4Nm1Ks9Dj3Hf6Gt5Ry0PaUeIo'].join('_')}`,
  },
  commit: { command: 'git commit -am "Round"', output: '[main 1a2b3c4] Round\n 1 file changed' },
  reply: 'The total is now rounded.',
  /** Over all of its requests. `input` excludes cached tokens, and `output` includes reasoning. */
  tokens: { input: 400, output: 50, cacheRead: 600 },
};

/** The default export of each file in a folder, by the file's name. */
export async function loadByAgent(folder) {
  const loading = readdirSync(folder).map(async (file) => {
    const { default: exported } = await import(join(folder, file));
    return [basename(file, '.ts'), exported];
  });
  return Promise.all(loading);
}

/**
 * `[agent, standIn]` pairs. A stand-in has:
 * - `write(repo)`, which leaves the story where the agent would, and returns `{id, path}`;
 * - `lacks`, what its format does not hold: 'tokens', 'output';
 * - `hooks`, unless it has none: `prompt(repo, text)` and `command(repo, line)` give
 *   `[event, payload]`, and `denies(reply)` reads an answer.
 */
export const standIns = () => loadByAgent(join(import.meta.dirname, 'agents'));
