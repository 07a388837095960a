import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Repo, World } from '../../support/world.js';

test('the demo records a session, reads it back and leaves nothing behind', () => {
  const world = new World();
  const scratch = world.folder('tmp');
  const shell = new Repo(world, world.root, { TMPDIR: scratch });
  const demo = join(import.meta.dirname, '..', '..', '..', 'demo', 'run.js');

  const { status, stdout, stderr } = shell.exec('node', [demo]);

  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  const [session, list, view, log, search, , review, why] = stdout.split(/^\$ .*\n/m);
  expect(session).toContain('runs npm test (fails)');
  expect(list).toMatch(/bugfix .* Fix the cart total/);
  expect(view).toContain('src/total.js');
  expect(view).toContain('a total is a whole number of cents');
  expect(view).toContain('Round the cart total to cents');
  expect(log.match(/^commit /gm)).toHaveLength(3);
  expect(search).toMatch(/^Token: \[REDACTED:/);
  expect(session).toMatch(/ghp_\w{36}/);
  expect(list + view + log + search).not.toContain('ghp_');
  expect(session).toMatch(/shown +Backstory saved a lesson.*Backstory: Kept L/s);
  expect(review).toContain('Review: pass');
  expect(why).toContain('Keep it a number');
  expect(why).toMatch(/reads src.total.js\nshown +Backstory told the agent L.*returns a string/);
  expect([...readdirSync(scratch), ...readdirSync(world.home)]).toEqual([]);
});
