import { expect, test } from 'vitest';
import { learn } from '../../support/memory.js';
import { atTerminal } from '../../support/team.js';
import { World } from '../../support/world.js';

test("learn edit opens git's editor through git's own shell, and notices its failure", async () => {
  const repo = new World().repo('My Shop');
  const id = learn(repo, 'Applied migrations stay');
  const editWith = (GIT_EDITOR) => atTerminal(repo.withEnv({ GIT_EDITOR }), `learn edit ${id}`);

  expect(await editWith(`test -t 0 && sed -i 's/stay/stay put/'`)).toMatchObject({ status: 0 });
  const failed = await editWith('false');
  expect(failed).toEqual({ status: 1, screen: expect.stringContaining('Nothing was changed') });
  expect(repo.json('learn', 'show', id).text).toBe('Applied migrations stay put');
});
