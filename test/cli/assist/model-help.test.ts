import { ClaudeSession } from '../../support/claude-session.js';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withOnly } from '../../support/bare-path.js';
import { learn } from '../../support/memory.js';
import { PLANTED, REASON, shopWithHistory } from '../../support/model-help.js';
import { Team } from '../../support/team.js';
import { World } from '../../support/world.js';

const TERMS = { terms: ['retry queue'] };
const ANSWER = { answer: 'It sent invoices twice [S1].' };
const LESSON = 'The broker redelivers, so add no retries';

const alone = (repo) => withOnly(repo, 'backstory');
const replaying = (replies) => `
  const result = ${JSON.stringify(replies)}[calls.length - 1];
  console.log(JSON.stringify({ result: 'Here it is: ' + JSON.stringify(result) }));`;

/** A stand-in for `claude`, for the answers and faults that the real one cannot be made to give. */
function withCli(given, behaviour) {
  const repo = alone(given);
  const log = join(repo.env.PATH, 'calls.json');
  const script = `#!/usr/bin/env node
    const fs = require('fs');
    const calls = JSON.parse(fs.readFileSync('${log}', 'utf8'));
    const [prompt, cwd, files] = [fs.readFileSync(0, 'utf8'), process.cwd(), fs.readdirSync('.')];
    calls.push({ prompt, cwd, files, env: process.env });
    fs.writeFileSync('${log}', JSON.stringify(calls));
    ${Array.isArray(behaviour) ? replaying(behaviour) : behaviour}`;
  fs.writeFileSync(log, '[]');
  fs.writeFileSync(join(repo.env.PATH, 'claude'), script, { mode: 0o755 });
  return { repo, calls: () => JSON.parse(fs.readFileSync(log, 'utf8')) };
}

function expectFailure({ status, stderr }, words) {
  expect(stderr).toContain(words);
  expect(status).not.toBe(0);
}

test('without a CLI, ask prints the passages, and the others say what they need', () => {
  const repo = alone(shopWithHistory());
  expect(repo.run('ask', 'why drop the retry queue?')).toContain(REASON);
  expect(repo.json('ask', 'retry')).toMatchObject({ answer: null, sources: [{ id: 'queue' }] });
  expect(repo.json('ask', 'retry', '--file', 'src/menu.js').sources).toEqual([]);
  expect(repo.json('ask', 'retry menu', '-n', '1').sources).toHaveLength(1);
  expect(repo.json('ask', '--list')).toEqual([]);
  expectFailure(repo.try('learn', 'distill'), 'none is on the PATH');
  expectFailure(repo.try('ask', 'why', '--via', 'claude'), 'claude is not on the PATH');
  expectFailure(repo.try('ask', 'why', '--via', 'codex'), 'turns all of its tools off');
  expectFailure(repo.try('ask', 'why', '--via', 'hal'), 'knows no CLI "hal"');
  expectFailure(repo.try('ask'), 'a question, --list or --show');
});

test("ask searches with the model's terms, checks the citations, and saves the answer", () => {
  const answer = 'It sent invoices twice [S1, S7]. Ann agreed [S9].';
  const { repo, calls } = withCli(shopWithHistory(), [TERMS, { answer }]);
  const { stdout, stderr } = repo.try('ask', 'what happened to resending?');
  expect(stdout).toContain('It sent invoices twice [1]. Ann agreed.\n\nSources\n  [1] queue');
  expect(stderr).toContain('Left out 2 citations');

  const [, { prompt, cwd, files, env }] = calls();
  expect(prompt).toContain(REASON);
  expect(prompt).not.toContain(PLANTED);
  expect([files, fs.existsSync(cwd)]).toEqual([[], false]);
  expect(env).toMatchObject({ BACKSTORY_CAPTURE: '0', BACKSTORY_ASSISTING: '1' });

  const [saved] = repo.json('ask', '--list');
  expect(saved).toMatchObject({ question: 'what happened to resending?', citations: ['queue'] });
  expect(repo.json('ask', '--show', saved.id.slice(0, 5))).toEqual(saved);
  expect(repo.run('ask', '--list')).toContain(saved.id);
});

test.each([
  ['clean', '--days', '1'],
  ['purge', 'queue', '--yes'],
])('%s takes cached results and saved answers along', (...command) => {
  const { repo } = withCli(shopWithHistory(), [TERMS, ANSWER]);
  const kept = () =>
    ['answers', 'cache/assist']
      .map((name) => join(repo.path, '.git/backstory', name))
      .flatMap((folder) => (fs.existsSync(folder) ? fs.readdirSync(folder) : []));
  repo.run('ask', 'why');
  expect(kept()).toHaveLength(3);
  repo.run(...command);
  expect(kept()).toEqual([]);
});

test('--global answers from every repository, and keeps nothing', () => {
  const shop = shopWithHistory();
  const other = shop.world.repo('other');
  other.run('init');
  const { repo, calls } = withCli(other, [TERMS, ANSWER]);
  expect(repo.json('ask', 'why', '--global')).toMatchObject({ id: null, citations: ['queue'] });
  expect(calls()[1].prompt).not.toContain(PLANTED);
  expect([shop, other].filter((each) => each.exists('.git/backstory/cache/assist'))).toEqual([]);
});

test('a CLI that fails, rambles, hangs or calls back gets a clear error', async () => {
  const shop = shopWithHistory();
  const asked = (behaviour, env = {}) =>
    withCli(shop, behaviour).repo.withEnv(env).try('ask', 'why');
  const signedOut = `console.log('{"is_error":true,"result":"Not logged in"}'); process.exit(1)`;
  expectFailure(asked(signedOut), 'claude gave no answer: Not logged in');
  expectFailure(asked([{ terms: 'queue' }]), 'did not answer in the form asked for');
  expectFailure(asked([TERMS], { BACKSTORY_ASSISTING: '1' }), 'from inside its own call');
  expectFailure(asked([TERMS], { BACKSTORY_MODEL_TIMEOUT: 'soon' }), 'takes a number of seconds');

  const hanging = `require('child_process').spawn('node', ['-e', 'setTimeout(() => {}, 2e5)'])`;
  const env = { BACKSTORY_MODEL_TIMEOUT: '1', TMPDIR: shop.world.folder('tmp') };
  expectFailure(asked(hanging, env), 'did not answer within 1 s');
  await shop.world.settle();
  expect(shop.exists('.git/backstory/cache/assist')).toBe(false);
});

test('distill saves only drafts that cite a session, and revives none that was rejected', () => {
  const lessons = [
    { text: LESSON, sessions: ['S2'], status: 'active' },
    { text: 'Made up', sessions: ['S8'] },
  ];
  const { repo } = withCli(shopWithHistory(), [{ lessons }]);
  const { drafts } = repo.json('learn', 'distill');
  expect(drafts).toMatchObject([{ text: LESSON }]);
  expect(repo.json('learn', 'show', drafts[0].id)).toMatchObject({
    status: 'draft',
    origin: 'agent',
    evidence: [{ session: 'queue' }],
  });
  expect(repo.json('recall', LESSON).items).toEqual([]);
  repo.run('learn', 'reject', drafts[0].id);
  expect(repo.run('learn', 'distill')).toBe('No new lesson was found in 2 sessions.\n');
});

/** A session in which the person refuses a call, `count` times. */
function refusing(repo, id, count, options = { hooks: false }) {
  const session = new ClaudeSession(repo, id, options).prompt('Ship the cart');
  for (let n = 0; n < count; n++) {
    session.refuse('Bash', { description: `Deploy part ${n}` }, `Not on Fridays, ${id} ${n}`);
  }
  return session.reply('I will wait until Monday.');
}

const momentsIn = ({ prompt }) => JSON.parse(prompt.split('\n').at(-1)).moments;
const FRIDAYS = {
  text: 'Deploy nothing on a Friday',
  sessions: ['S1'],
  commands: ['make deploy-*'],
};

test('distill reads every unworded moment once, in batches and up to its cap', () => {
  const shop = new World().repo();
  refusing(shop, 'ship', 14);
  shop.run('import');
  const { repo, calls } = withCli(shop, [
    { lessons: [FRIDAYS] },
    { lessons: [] },
    { lessons: [{ ...FRIDAYS, paths: ['../..'] }] },
  ]);
  expect(repo.run('learn', 'distill', '--max', '12')).toMatch(
    /12 moments.*at most 12.*More are waiting/s,
  );
  expect(repo.json('learn', 'distill')).toMatchObject({ moments: 2, hasMore: false });
  expect(repo.run('learn', 'distill')).toContain('anything left to word');

  expect(calls().map((call) => momentsIn(call).length)).toEqual([10, 2, 2]);
  expect(momentsIn(calls()[0])[0]).toMatchObject({
    task: 'Ship the cart',
    agentDid: ['was refused: Bash Deploy part 0'],
    personSaid: 'Not on Fridays, ship 0',
    agentThenSaid: 'I will wait until Monday.',
  });
  expect(repo.json('learn', 'review')).toMatchObject([
    {
      text: FRIDAYS.text,
      onCommands: FRIDAYS.commands,
      onTrial: false,
      evidence: [{ quote: 'Not on Fridays, ship 0' }, { quote: 'Not on Fridays, ship 12' }],
    },
  ]);
});

test("distill keeps a private session's moments out of the other batches", () => {
  const shop = new World().repo();
  for (const id of ['open', 'secret']) refusing(shop, id, 1);
  shop.run('import');
  shop.run('private', 'secret');
  const { repo, calls } = withCli(shop, [{ lessons: [] }, { lessons: [] }]);
  repo.run('learn', 'distill');
  expect(calls().map(({ prompt }) => prompt.includes('Fridays, secret'))).toEqual([false, true]);
});

test("a session's end distills only when the user's own settings say so", async () => {
  const { repo, calls } = withCli(new World().repo(), [{ lessons: [FRIDAYS] }]);
  repo.write({ '.backstory.yml': 'lessons:\n  distill: on\n' });
  refusing(repo, 'first', 1, {}).end();
  await repo.world.settle();
  expect(calls()).toEqual([]);

  repo.git('config', 'backstory.lessons.distill', 'on');
  refusing(repo, 'second', 1, {}).end();
  await repo.world.settle();
  expect(repo.json('learn', 'review')).toMatchObject([{ text: FRIDAYS.text }]);
});

test('a lesson stays in the clone when the model read a private session', () => {
  const team = new Team();
  const ann = shopWithHistory(team.member('ann'));
  ann.run('private', 'queue');
  const replies = [LESSON, 'Menus are seasonal'].map((text) => {
    return { lessons: [{ text, sessions: ['S1'] }] };
  });
  const { repo } = withCli(ann, replies);
  const drafts = [[], ['menu']].flatMap((ids) => repo.json('learn', 'distill', ...ids).drafts);
  expect(drafts).toHaveLength(2);
  for (const { id } of drafts) ann.run('learn', 'accept', id);
  ann.run('sync');
  const published = team.remote.everyObject();
  expect(published).toContain('Menus are seasonal');
  expect(published).not.toContain(LESSON);
});

test('resolve changes nothing until a person runs what it proposes', () => {
  const shop = shopWithHistory();
  const texts = ['Install with npm', 'Install with pnpm', 'Indent with tabs', 'Indent with spaces'];
  const [npm, pnpm, tabs, spaces] = texts.map((text) => learn(shop, text));
  const merged = 'Indent with spaces, except in Makefiles';
  const contradictions = [
    { ids: [npm, pnpm], reason: 'Two installers', keep: pnpm },
    { ids: [tabs, spaces], reason: 'Two indents', text: merged },
    { ids: [pnpm, 'L00000000'], reason: 'Made up', keep: 'L00000000' },
  ];
  const { repo } = withCli(shop, [{ contradictions }]);
  const active = () => repo.json('learn', 'list', '--status', 'active').map(({ text }) => text);

  const proposals = repo.json('learn', 'resolve').contradictions;
  expect(proposals).toMatchObject([{ keep: pnpm }, { draft: { text: merged } }]);
  expect(repo.run('learn', 'resolve')).toContain(`backstory learn retire ${npm} --by ${pnpm}`);
  expect(active().sort()).toEqual(texts.toSorted());
  for (const command of proposals.flatMap(({ commands }) => commands))
    repo.run(...command.split(' ').slice(1));
  expect(active().sort()).toEqual([merged, 'Install with pnpm']);
});

test.each([
  [['retro', 'queue']],
  [['digest', '--since', '2026-01-01']],
  [['weekly', '--since', '2026-01-01']],
])("%j --enrich adds the model's prose, and keeps its lesson as a draft", (command) => {
  const reply = { text: 'The queue went away.', lessons: [LESSON] };
  const { repo, calls } = withCli(shopWithHistory(), [reply]);
  expect(repo.run(...command)).not.toContain(reply.text);
  expect(calls()).toEqual([]);

  expect(repo.run(...command, '--enrich')).toContain(reply.text);
  expect(calls()[0].prompt).not.toContain(PLANTED);
  expect(repo.json('learn', 'list')).toMatchObject([{ text: LESSON, status: 'draft' }]);
});
