import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { learn } from '../../support/memory.js';
import { needs } from '../../support/programs.js';
import { Terminal } from '../../support/terminal.js';
import { World } from '../../support/world.js';

const SHELLS = {
  bash: ['bash --norc', 'eval "$(backstory completion bash)"'],
  zsh: ['zsh -f', 'autoload compinit; compinit -u; eval "$(backstory completion zsh)"'],
  fish: [
    'fish --no-config',
    'set fish_autosuggestion_enabled 0; backstory completion fish | source',
  ],
};

function recorded(...ids) {
  const repo = new World().repo();
  for (const id of ids) new ClaudeSession(repo, id, { hooks: false }).turn('Fix: the cart');
  repo.run('import');
  return repo;
}

test.for(Object.keys(SHELLS))(
  '%s completes commands, flags, ids and files',
  async (shell, context) => {
    needs(shell, context);
    const [start, load] = SHELLS[shell];
    const terminal = new Terminal(recorded('3f2a-cart'), context, start, { columns: 120 });
    await terminal
      .type(`${load}; echo load''ed`)
      .press('Enter')
      .shows(/^loaded/m);
    const cases = [
      ['learn acc', 'learn accept'],
      ['list --ri', 'list --risk'],
      ['list --risk me', 'list --risk medium'],
      ['view 3f', 'view 3f2a-cart'],
      ['why READ', 'why README.md'],
    ];
    for (const [typed, completed] of cases) {
      await terminal
        .press('C-u')
        .type(`backstory ${typed}`)
        .press('Tab')
        .shows(`backstory ${completed}`);
    }
  },
);

test('candidates follow what was typed, and hold nothing that a shell would run', () => {
  const repo = recorded('safe-one', '$(touch x)');
  const id = learn(repo, 'Use pnpm');
  const complete = (...words) =>
    repo
      .run('complete', '--', ...words)
      .split('\n')
      .filter(Boolean)
      .map((line) => line.split('\t')[0]);

  expect(complete('')).toEqual(expect.arrayContaining(['init', 'learn', 'browse']));
  expect(complete('')).not.toContain('complete');
  expect(complete('help', 'backup', 'remote', '')).toEqual(['add', 'show', 'remove']);
  expect(complete('view', '')).toEqual(['safe-one']);
  expect(complete('learn', 'show', '')).toEqual([id]);
  expect(complete('browse', 'l')).toEqual(['learnings']);
  expect(complete('review', '--format', '')).toContain('html');
  expect(complete('init', '--agent', 'cl')).toEqual(['claude-code']);
  expect(repo.at(repo.world.home).run('complete', '--', '-C', repo.path, 'retro', 's')).toMatch(
    /^safe-one\tFix: the cart/,
  );
});
