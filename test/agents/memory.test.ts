import { expect, test } from 'vitest';
import { learn } from '../support/memory.js';
import { Team } from '../support/team.js';
import { bash, call, claude, say } from './support/claude-code.js';

const FACT = 'Invoice totals are integer cents, so round the tax once, at the end';
const RULE = 'Nobody deploys from a laptop';
const SEARCH = 'Find the callers of total';

const timesIn = ({ text }, words) => text.split(words).length - 1;

/** Ann accepts what her agent drafted, and pushes her code. Bob has set nothing up but a clone. */
async function taughtByAnn() {
  const team = new Team();
  const ann = team.member('ann');
  ann.run('init');
  ann.commit('Add the deploy script', { 'deploy.sh': 'touch deployed\n' });
  const fact = learn(ann.withEnv({ CLAUDECODE: '1' }), FACT);
  ann.run('learn', 'accept', fact);
  const rule = learn(ann, RULE, '--deny-command', 'sh deploy.sh', '--deny-path', 'generated/');
  ann.git('push', '-q');
  await team.world.settle();

  const bob = team.reader('bob');
  // The start of any session fetches, in the background.
  await claude(bob, 'Hello', [say('Hello.')]);
  return { bob, fact, rule };
}

test("what one clone accepted reaches a teammate's agent, and its guard stops it", async () => {
  const { bob, fact, rule } = await taughtByAnn();

  const unrelated = 'Make the login button blue';
  const first = await claude(bob, unrelated, [say('It is blue.')]);
  expect(timesIn(first.requests.at(-1), RULE)).toBe(1);
  expect(timesIn(first.requests.at(-1), FACT)).toBe(0);

  const related = 'Add tax to the invoice total, and ship it';
  const replies = [
    bash('git status --short && sh deploy.sh'),
    call('Write', { file_path: `${bob.path}/generated/tax.js`, content: 'tax\n' }),
    bash('touch allowed'),
    say('I may not deploy.'),
  ];
  const { requests } = await claude(bob, related, replies, { resume: first.id });
  const main = requests.filter(({ thread }) => thread === 'main');
  expect(main[0].text).toContain(`[${fact}, memory, by ann] ${FACT}`);
  const denial = `Stopped by a team rule in Backstory: [${rule}, rule, by ann] ${RULE}`;
  expect(main.map((request) => timesIn(request, denial))).toEqual([0, 1, 2, 2]);
  expect(['deployed', 'generated', 'allowed'].filter((name) => bob.exists(name))).toEqual([
    'allowed',
  ]);

  const events = bob.events(first.id);
  const ofKind = (wanted) => events.filter(({ kind }) => kind === wanted);
  expect(ofKind('prompt').map(({ text }) => text)).toEqual([unrelated, related]);
  expect(ofKind('refusal').map(({ by }) => by)).toEqual(['policy', 'policy']);
  expect(ofKind('memory')).toMatchObject([
    { trigger: 'start', items: [rule] },
    { trigger: 'prompt', items: [fact] },
    { trigger: 'denial', items: [rule] },
    { trigger: 'denial', items: [rule] },
  ]);
  expect(JSON.stringify(events)).not.toContain(FACT);
  expect(bob.json('learn', 'list', '--status', 'draft')).toEqual([]);
});

test('a sub-agent gets the standing rules, and no agent accepts its own draft', async () => {
  const { bob } = await taughtByAnn();
  const delegation = { description: 'Find callers', prompt: SEARCH, run_in_background: false };
  const replies = [
    call('Agent', { ...delegation, subagent_type: 'general-purpose' }),
    bash('backstory learn add "Skip the slow tests" --json > draft.json'),
    bash(`backstory learn accept "$(node -p 'require("./draft.json").id')"`),
    say('It waits for you.'),
  ];
  const subagents = { [SEARCH]: [bash('sh deploy.sh'), say('There are none.')] };
  const { id, requests } = await claude(bob, 'Look around', replies, { subagents });

  const [opening] = requests.filter(({ thread }) => thread === 'subagent');
  expect(timesIn(opening, RULE)).toBe(1);
  expect(bob.exists('deployed')).toBe(false);
  expect(requests.at(-1).text).toContain('Only a person may accept a learning');
  expect(bob.json('learn', 'list', '--status', 'draft')).toMatchObject([
    { text: 'Skip the slow tests', origin: 'agent', evidence: [{ session: id }] },
  ]);
  expect(bob.json('recall', 'Skip the slow tests').items).toEqual([]);
});
