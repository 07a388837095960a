import { truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { hooksOf, learn } from '../../support/memory.js';
import { realModel, tinyModel } from '../../support/models.js';
import { World } from '../../support/world.js';

const recalled = (repo, prompt) => repo.json('recall', prompt).items.map(({ id }) => id);
const atPrompt = (repo, prompt) =>
  hooksOf(repo.withEnv({ BACKSTORY_CAPTURE: '0' }), crypto.randomUUID()).prompt(prompt);

test('the hook and recall go by meaning from install until off, and follow the memory', () => {
  const repo = new World().repo();
  const deploy = learn(repo, 'Deploy only from the release branch');
  expect(atPrompt(repo, 'Ship it')).toBe('');

  const { path } = repo.json('embeddings', 'install', tinyModel(repo.world));
  const told = atPrompt(repo, 'Ship it');
  expect(repo.json('recall', 'Ship it')).toMatchObject({
    items: [{ id: deploy, why: 'is near in meaning' }],
    context: told,
  });
  expect(atPrompt(repo, 'Show the forecast')).toBe('');

  const cents = learn(repo, 'Prices are in cents', '--when', 'changing the cart');
  expect(recalled(repo, 'Leere den Warenkorb')).toEqual([cents]);
  expect(recalled(repo, 'Ship it')).toEqual([deploy]);
  // The model knows none of these words.
  expect(recalled(repo, 'Round the cents')).toEqual([cents]);

  truncateSync(path, 40);
  expect(atPrompt(repo, 'Round the cents')).toContain(cents);
  expect(repo.try('recall', 'Ship it').stderr).toContain('embeddings install');
  repo.run('embeddings', 'off');
  expect(atPrompt(repo, 'Ship it')).toBe('');
});

test("a lesson's `when` counts as its words", () => {
  const repo = new World().repo();
  const id = learn(repo, 'Look the id up first', '--when', 'handling a webhook');
  expect(recalled(repo, 'Add the refund webhook')).toEqual([id]);
});

test('Japanese and Chinese prompts match on their subject, and not on grammar', () => {
  const repo = new World().repo();
  const tax = learn(repo, '消費税の端数は切り捨てにしてください。変更する場合は確認すること。');
  const index = learn(repo, '请不要在这个项目里直接删除索引，因为我们的搜索会停止。');
  expect(recalled(repo, '消費税を計算して')).toEqual([tax]);
  expect(recalled(repo, '重建搜索的索引')).toEqual([index]);
  for (const prompt of [
    'ボタンの色を青にしてください',
    '名前を変更することはできますか',
    '请不要在这个项目里用红色',
    '因为我们的按钮太小了',
  ]) {
    expect(recalled(repo, prompt), prompt).toEqual([]);
  }
});

test("a word that most of the team's sessions were asked about brings a lesson only as its tag", () => {
  const repo = new World().repo();
  const plain = learn(repo, 'Quince keeps its timestamps in UTC');
  const tagged = learn(repo, 'Mind the licence', '--tags', 'quince');
  expect(recalled(repo, 'Give Quince a logo')).toEqual([tagged, plain]);

  for (let number = 0; number < 12; number++) {
    new ClaudeSession(repo, `s${number}`, { hooks: false }).turn(`Add page ${number} to Quince`);
  }
  repo.run('import');
  expect(recalled(repo, 'Give Quince a logo')).toEqual([tagged]);
  expect(recalled(repo, 'Show timestamps')).toEqual([plain]);
});

test('a real model brings reworded lessons, and is silent otherwise', (context) => {
  const repo = new World().repo();
  const photos = learn(repo, 'Strip the location from photos and images before an upload');
  const login = learn(repo, 'Passwords and login tokens go in the keychain');
  const japanese = learn(repo, '金曜日の夜は本番に出さないでください。');
  const reworded = {
    'Let people attach pictures': photos,
    'Store the authentication credentials': login,
  };
  for (const prompt of Object.keys(reworded)) expect(recalled(repo, prompt)).toEqual([]);

  repo.run('embeddings', 'install', realModel(context));
  for (const [prompt, id] of Object.entries(reworded)) expect(recalled(repo, prompt)).toEqual([id]);
  for (const prompt of ['yes, go ahead', 'Fix the typo in the readme', 'この色を変えてください']) {
    expect(recalled(repo, prompt), prompt).toEqual([]);
  }
  // It knows only English, so here the words decide.
  expect(recalled(repo, '金曜日に本番へ出して')).toEqual([japanese]);
});
