import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { onRelease } from '../../support/released.js';
import { Team } from '../../support/team.js';
import { World } from '../../support/world.js';

const scripts = (table) => JSON.stringify({ scripts: table });
const FILES = {
  'package.json': `\uFEFF${scripts({
    verify: 'npm run style && vault --token hunter2 -- npm run unit',
    style: 'eslint .',
    unit: 'vitest run',
    test: 'echo "There are no tests"',
    loop: 'npm run loop',
    last: 'cat last-run',
  })}`,
  'web/package.json': scripts({ verify: 'tsc' }),
  'broken/Taskfile.yml': 'tasks: [',
  Makefile:
    'RUN := $(shell touch ran) \r\nPY ?= python\r\n.PHONY: ci\r\nci: unit\r\nunit:\r\n\t@$(PY) -m \\\r\n\t  pytest\r\ncheck:\r\n\truff check .\r\n',
  'growing/Makefile': `A = ${'$(A)'.repeat(900)}\nall:\n${'\t$(A)\n'.repeat(2000)}`,
  justfile: 'alias g := gate\n\ngate: (unit "all")\n\nunit which:\n    cargo test {{which}}\n',
  'Taskfile.yml':
    'tasks:\n  gate:\n    deps: [unit]\n  unit:\n    cmds:\n      - cmd: go test ./...\n',
  'mise.toml': '[tasks.gate]\ndepends = ["unit"]\n[tasks.unit]\nrun = ["mix test"]\n',
  'deno.jsonc': '{ // tasks\n"tasks": { "gate": { "command": "deno test" } } }',
  'composer.json': scripts({ gate: ['@unit'], unit: '@php vendor/bin/phpunit' }),
  'pyproject.toml': '[tool.poe.tasks]\nunit = "pytest"\ngate = ["unit"]\n',
  'bin/gate': '#!/usr/bin/env bash\nset -e\ntouch ran\nbundle exec rspec\n',
  'bin/do.sh': 'case "$1" in\n  t) pytest ;;\n  up) docker compose up ;;\nesac\n',
};
const KINDS = {
  'pnpm verify': ['test', 'lint'],
  'cd bin && secrets -- npm run unit': ['test'],
  'npm --prefix web run verify': ['build'],
  'pnpm --filter web verify': ['other'],
  'npm test': ['other'],
  'npm run loop': ['other'],
  make: ['test'],
  'make check': ['lint'],
  'make -n ci': ['other'],
  'make -C growing': ['build'],
  'just g': ['test'],
  'task gate': ['test'],
  'cd broken && task gate': ['other'],
  'mise run gate': ['test'],
  'deno task gate': ['test'],
  'composer gate': ['test'],
  'poetry run poe gate': ['test'],
  'bin/gate': ['test'],
  'bash bin/do.sh up': ['other'],
};
const kindsIn = (repo) =>
  Object.fromEntries(
    repo.events('s1').flatMap(({ command, kinds }) => (kinds ? [[command, kinds]] : [])),
  );

test('a task is what its definition says, also to a teammate who lacks the file', () => {
  const team = new Team();
  const ann = team.member('ann');
  ann.write(FILES);
  const session = new ClaudeSession(ann, 's1', { hooks: false }).prompt('Check it');
  for (const command of Object.keys(KINDS)) session.bash(command);
  session.bash('npm run last', 'Tests: 2 passed, 2 total').reply('Done.');
  ann.run('import');
  const expected = { ...KINDS, 'npm run last': ['other'] };
  expect(kindsIn(ann)).toEqual(expected);
  expect(ann.exists('ran')).toBe(false);
  expect(ann.everyObject()).not.toContain('hunter2');

  ann.run('sync');
  const bo = team.member('bo');
  bo.run('sync');
  expect(kindsIn(bo)).toEqual(expected);
});

test.for(['full', 'summary'])(
  'a summary deep in the output is known with capture: %s',
  (capture, context) => {
    const repo = new World().repo();
    repo.write({
      '.backstory.yml': `capture: ${capture}\n`,
      'package.json': scripts({ all: 'jest' }),
    });
    const noise = 'Copying a file\n'.repeat(200);
    new ClaudeSession(repo, 's1', { hooks: false })
      .prompt('Check it')
      .bash('npm run all', '', 1)
      .bash('ship-it | cat', `${noise}2 examples, 0 failures\n${noise}`)
      .reply('Done.');
    repo.run('import');
    const runs = (reader) => reader.events('s1').filter(({ kind }) => kind === 'command');
    for (const reader of [repo, onRelease(repo, context)]) {
      expect(runs(reader).map(({ verdicts }) => verdicts.test)).toEqual(['failed', 'passed']);
    }
    expect(runs(repo)[1].output).toBe(
      capture === 'full' ? '…\n2 examples, 0 failures\n…' : undefined,
    );
  },
);
