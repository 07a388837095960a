import { expect, test } from 'vitest';
import { onRelease } from '../../support/released.js';
import { idsIn, imported, Team } from '../../support/team.js';
import { Clock, WorkingAgent } from '../../support/working-agent.js';

const NAMED = { '.backstory.yml': 'commands:\n  test: [./ci/go]\n' };

/** Edits a file, and checks it with a script whose name does not say that it tests. */
function work(repo) {
  const clock = new Clock();
  repo.git('checkout', '-q', '-b', 'rounding');
  const agent = new WorkingAgent(repo, 's1', clock, 'Round the total')
    .save('src/total.js', 'export const total = (sum) => roundToCents(sum);\n')
    .bash('./ci/go', 'All done')
    .done();
  clock.later(repo).commit('Round the total');
  return agent;
}

function answers(repo) {
  const { findings } = repo.json('review', '--no-fetch', '--fail-on=never');
  return {
    view: repo.json('view', 's1').review_hints.tests_passed,
    list: repo.json('list').find(({ id }) => id === 's1').risk,
    query: repo.json('query', '--risk', 'low').some(({ id }) => id === 's1'),
    resume: repo.json('resume', 's1').tests.state,
    retro: repo.json('retro', 's1').health,
    review: findings.map(({ rule }) => rule).filter((rule) => rule.startsWith('tests-')),
  };
}

const UNTESTED = {
  ...{ view: null, list: 'medium', query: false },
  ...{ resume: 'not-run', retro: 90, review: ['tests-not-run'] },
};
const TESTED = { view: true, list: 'low', query: true, resume: 'passed', retro: 100, review: [] };

test('naming a script corrects an old session in every command, and moves no ref', () => {
  const repo = new Team().reader('ann');
  const agent = work(repo);
  expect(answers(repo)).toEqual(UNTESTED);
  const refs = repo.refs();

  repo.write(NAMED);
  expect(answers(repo)).toEqual(TESTED);
  expect(repo.refs()).toEqual(refs);

  // The next turn's stored summary has the earlier run too, and that run's event stays as it was.
  agent.prompt('Is it done?').done();
  const stored = (path) =>
    repo.git('grep', '-h', '', 'refs/backstory/sessions/claude-code/s1', '--', path);
  expect(JSON.parse(stored('summary.json')).review_hints.tests_passed).toBe(true);
  expect(stored('events')).toContain('"command":"./ci/go","kinds":["other"]');

  repo.write({ '.backstory.yml': 'commands: [' });
  expect(repo.json('list')).toMatchObject([{ risk: 'low' }]);
  repo.write({ '.backstory.yml': '' });
  expect(answers(repo)).toEqual(UNTESTED);
});

test('an upgrade corrects what the first release judged, while a teammate stays on it', (context) => {
  const team = new Team();
  const bob = onRelease(team.reader('bob'), context);
  bob.run('share', 'origin', '--existing', '--yes');
  new WorkingAgent(bob, 's1', new Clock(), 'Round the total')
    .save('src/total.js', 'export const total = (sum) => roundToCents(sum);\n')
    .testsPass()
    .replace('src/total.js', 'export', '// In cents.\nexport')
    .done();
  bob.run('sync');
  const tips = team.remote.refs('refs/backstory/sessions');

  const ann = team.member('ann');
  ann.write(NAMED);
  imported(ann, 's2');
  ann.run('sync');
  const isFresh = (repo) => repo.json('view', 's1').review_hints.tests_after_last_edit;
  expect([isFresh(bob), isFresh(ann)]).toEqual([false, true]);

  bob.run('sync');
  const settled = team.remote.refs();
  for (const repo of [ann, bob]) {
    repo.run('reindex');
    expect(repo.try('sync')).toMatchObject({ status: 0, stderr: '' });
    expect(idsIn(repo)).toEqual(['s1', 's2']);
  }
  expect(bob.json('view', 's2').prompts).toEqual(['Work on s2']);
  expect(team.remote.refs()).toEqual(settled);
  expect(settled).toMatchObject(tips);
});

test('beyond the newest hundred, a listing is corrected by reindex', () => {
  const repo = new Team().reader('ann');
  work(repo);
  const clock = new Clock();
  clock.later(repo, 600);
  for (let number = 0; number < 100; number++)
    new WorkingAgent(repo, `later${number}`, clock, 'Look around').reply('Done.');
  repo.run('import');
  repo.write(NAMED);
  const oldest = () => repo.json('list').at(-1);
  expect(oldest()).toMatchObject({ id: 's1', risk: 'medium' });
  repo.run('reindex');
  expect(oldest()).toMatchObject({ id: 's1', risk: 'low' });
});
