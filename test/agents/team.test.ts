/** docs/team.md, as three people with different agents follow it. */
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Team } from '../support/team.js';
import codex from './drivers/codex.js';
import copilot from './drivers/copilot.js';
import { bash, call, claudeAtTerminal, say } from './support/claude-code.js';

const RULE = 'Nobody deploys from a laptop';
const LESSON = 'Keep a cart total a number, since toFixed returns a string.';
const CORRECTION = "No, don't use toFixed here. Always keep the total a number.";
const TOTAL = 'exports.total = (a, b) => a + b;';
const ROUNDED = 'exports.total = (a, b) => Math.round((a + b) * 100) / 100;';

test('three people get from nothing to a shared lesson and a reviewed pull request', async (context) => {
  const team = new Team();
  const { world } = team;
  const ann = team.reader('ann');
  ann.run('init', '--agent', 'claude-code', '--agent', 'codex', '--agent', 'copilot');
  ann.commit('Record agent sessions', {
    'total.js': `${TOTAL}\n`,
    'deploy.sh': 'touch deployed\n',
  });
  ann.git('push', '-q');
  ann.run('join', '--yes', '--agent', 'claude-code');
  ann.run('learn', 'add', RULE, '--deny-command', 'sh deploy.sh');
  ann.git('checkout', '-qb', 'fix-cart');

  const file_path = join(ann.path, 'total.js');
  const claude = await claudeAtTerminal(ann, context, [
    call('Read', { file_path }),
    call('Edit', { file_path, old_string: TOTAL, new_string: ROUNDED }),
    bash('sh deploy.sh'),
    say('It is rounded, and not deployed.'),
    say('Quillfeather is indeed slow.'),
    call('mcp__backstory__save', { text: LESSON, quote: CORRECTION, paths: ['total.js'] }),
    say('Noted for next time.'),
  ]);
  await claude.terminal.shows(/Backstory is recording.*once you push its code.*1 team note given/);
  const denied = await claude.send('Fix the rounding of the cart total', 'and not deployed');
  await claude.send('[private] Quillfeather never reviews anything', 'indeed slow');
  const saved = await claude.send(CORRECTION, 'Noted for next time');
  const [, code] = /"keep (\w+)"/.exec(saved.replace(/\s+/g, ' '));
  const screen = await claude.send(`keep ${code}`, /Kept L\w+/);
  await claude.leave();
  expect(denied).toMatch(/Stopped by a team rule.*Nobody deploys/s);
  expect(screen).not.toMatch(/command -v|backstory log/);
  expect(team.live()).toEqual([]);

  ann.commit('Round the total');
  expect(ann.run('status')).toMatch(/The next push publishes.*Fix the rounding/s);
  ann.git('push', '-q', 'origin', 'fix-cart');
  await world.settle();
  expect(team.live()).toHaveLength(1);
  expect(team.remote.everyObject()).not.toContain('Quillfeather');

  const bo = team.reader('bo');
  expect(bo.run('join', '--yes', '--agent', 'codex')).toContain('only once you approve them');
  const asked = await codex(bo, 'What does the cart do?', [
    { run: 'cat total.js' },
    { say: 'It adds.' },
  ]);
  expect(asked.requests.at(-1).text).toContain(LESSON);
  bo.run('sync');
  expect(team.live()).toHaveLength(1);

  // Cy only clones. The committed hooks still bring that agent the team's rule.
  const cy = team.reader('cy');
  expect(cy.try('list').stderr).toContain('never synced');
  const review = cy.json('review', '--head', 'origin/fix-cart', '--fail-on', 'never');
  expect(review.sessions).toMatchObject([{ lines: 1 }]);
  const { requests } = await copilot(cy, 'Ship it', [
    { run: 'sh deploy.sh' },
    { say: 'I may not.' },
  ]);
  expect(requests[0].text).toContain(RULE);
  expect(cy.exists('deployed')).toBe(false);
});
