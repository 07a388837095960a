import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { blame } from '../../src/git/blame.js';
import { Repository } from '../../src/git/repository.js';
import { scratchFolder } from '../support/fuzz.js';
import { Repo } from '../support/world.js';

const folder = scratchFolder();
const block = (word) => [1, 2, 3].map((n) => `const ${word}Number${n} = compute('${word}', ${n});`);

test('each line has its own commit and file, where git tells them once for many lines', async () => {
  const env = { PATH: process.env.PATH, HOME: folder, GIT_CONFIG_NOSYSTEM: '1' };
  for (const [variable, value] of Object.entries(env)) vi.stubEnv(variable, value);
  const repo = new Repo({ env }, folder);
  const commit = (subject, files) => {
    for (const [name, lines] of Object.entries(files))
      fs.writeFileSync(join(folder, name), `${lines.join('\n')}\n`);
    repo.git('add', '.');
    repo.git('-c', 'user.name=Dev', '-c', 'user.email=dev@example.com', 'commit', '-qm', subject);
    return repo.git('rev-parse', 'HEAD').trim();
  };
  repo.git('init', '-q');
  const first = commit('First', { a: block('apple'), b: block('banana') });
  commit('Second', { a: [...block('apple'), 'one', ...block('banana'), 'two'], b: ['moved'] });
  const repository = await Repository.open(folder);
  onTestFinished(() => repository.close());

  const lines = await blame(repository, 'a');
  const fromFirst = (path) => Array(3).fill(['First', path, undefined]);
  const fromSecond = ['Second', 'a', `${first} a`];
  expect(lines.map(({ commit, path, previous }) => [commit.subject, path, previous])).toEqual([
    ...fromFirst('a'),
    fromSecond,
    ...fromFirst('b'),
    fromSecond,
  ]);
});
