import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { format } from 'prettier';
import { expect, test } from 'vitest';
import { CATEGORY } from '../../../src/cli/command.js';
import { COMMANDS } from '../../../src/cli/commands/index.js';
import { flagsOf, flagUsage, usageOf, wordsOf } from '../../../src/cli/definition.js';
import { parseArguments } from '../../../src/cli/parse-arguments.js';
import { parseCommand } from '../../../src/shell/parse.js';
import { ClaudeSession } from '../../support/claude-session.js';
import { expectNoneGone } from '../../support/released-names.js';
import { World } from '../../support/world.js';

const project = join(import.meta.dirname, '..', '..', '..');
const documented = COMMANDS.filter(({ usage }) => usage);

const OPENING = `<!-- Made from the commands by "npm run snapshots". -->

# Commands

Every command takes these, and \`--help\`:

| Option | Does |
| - | - |
| \`-C <dir>\` | Run as if started in this directory |
| \`--json\`, \`--format json\` | Print JSON, and nothing else |

The exit status is 0 for success, 1 for a failed gate or operation, and 2 for bad usage.
`;

const escaped = (text) => text.replace(/[<|*_]/g, '\\$&');

function sectionOf(command) {
  const { description, details = '', examples } = command.usage;
  const flags = flagsOf(command).filter(
    ({ names: [name], description }) =>
      !['-C', '--json'].includes(name) && description !== 'text or json',
  );
  const rows = flags.map((flag) => `| \`${flagUsage(flag)}\` | ${escaped(flag.description)} |`);
  return [
    `### ${wordsOf(command).join(' ')}`,
    `\`${usageOf(command)}\``,
    escaped(`${description}. ${details.replace(/\s+/g, ' ').trim()}`),
    rows.length > 0 ? ['| Option | Does |', '| - | - |', ...rows].join('\n') : '',
    ['```sh', ...examples.flatMap(([what, line]) => [`# ${what}`, line]), '```'].join('\n'),
  ];
}

test('the command reference is current', async () => {
  const groups = Object.values(CATEGORY).flatMap((category) => [
    `## ${category}`,
    ...documented.filter(({ usage }) => usage.category === category).flatMap(sectionOf),
  ]);
  const page = await format([OPENING, ...groups].join('\n\n'), { parser: 'markdown' });
  await expect(page).toMatchFileSnapshot(join(project, 'docs', 'commands.md'));
});

test('no command or flag has gone', async () => {
  const names = COMMANDS.flatMap((command) => {
    const name = wordsOf(command).join(' ');
    const flags = flagsOf(command).flatMap(({ names, takesValue }) =>
      names.map((flag) => `${name} ${flag}${takesValue ? ' <value>' : ''}`),
    );
    return [name, ...flags];
  });
  await expectNoneGone('commands.txt', names);
});

test('every command line in the help and the manual is one that parses', () => {
  const pages = [
    'README.md',
    'CONTRIBUTING.md',
    ...readdirSync(join(project, 'docs')).map((name) => `docs/${name}`),
  ];
  const scripts = pages
    .filter((name) => name.endsWith('.md'))
    .flatMap((name) => [
      ...readFileSync(join(project, name), 'utf8').matchAll(/^```(sh|console)\n([^]*?)^```/gm),
    ])
    .flatMap(([, kind, text]) => (kind === 'sh' ? text : (text.match(/(?<=^\$ ).*/gm) ?? [])));
  const calls = scripts.flatMap(parseCommand).filter(({ program }) => program === 'backstory');
  expect(calls.length).toBeGreaterThan(documented.length);

  const refused = calls.flatMap(({ args }) => {
    try {
      parseArguments(args, { commands: COMMANDS });
      return [];
    } catch (error) {
      return `backstory ${args.join(' ')}: ${error.message}`;
    }
  });
  expect(refused).toEqual([]);
});

test('--format json is --json, and a typo gets a hint', () => {
  const repo = new World().repo();
  for (const args of [
    ['list'],
    ['status'],
    ['learn', 'list'],
    ['cost'],
    ['review', '--no-fetch'],
  ]) {
    expect(repo.run(...args, '--format', 'JSON')).toBe(repo.run(...args, '--json'));
  }
  const refusal = (...args) => repo.try(...args).stderr.split('\n')[0];
  expect(refusal('list', '--sicne=1d')).toBe(
    'error: list has no option --sicne. Did you mean --since?',
  );
  expect(refusal('list', '--format', 'html')).toBe('error: There is no format "html".');
  expect(refusal('reprot')).toContain('Did you mean "report"?');
});

test("a filter takes an agent by its program's name", () => {
  const repo = new World().repo();
  new ClaudeSession(repo, 'one', { hooks: false }).turn('Fix the total');
  repo.run('import');
  const counts = ['claude', 'Claude-Code', 'cl', 'codex'].map(
    (name) => repo.json('list', '--agent', name, '--limit', '5').length,
  );
  expect(counts).toEqual([1, 1, 0, 0]);
});

test('the help fits a screen, and help --all names every command', () => {
  const repo = new World().repo();
  const listed = (...args) => repo.run(...args).match(/(?<=^ {2})\S+(?: \S+)*/gm);
  expect(repo.run('--help').split('\n').length).toBeLessThanOrEqual(40);
  expect(listed('--help')).toHaveLength(13);
  expect(listed('help', '--all').sort()).toEqual(
    documented.map((command) => wordsOf(command).join(' ')).sort(),
  );
  expect(listed('backup', 'remote')).toContain('backup remote add');
  expect(repo.run('learn', 'edit', '-h')).toContain('backstory learn edit <id> [text]');
});

test.each([
  ['ask-list', '"ask-list" is not a backstory command. Did you mean "ask --list"?'],
  ['sessions import x', '"sessions import" is not a backstory command. Did you mean "import"?'],
  ['retro --checkpoint 3f2a', 'retro has no option --checkpoint. Did you mean "retro <id>"?'],
  ['learn lsit', '"learn lsit" is not a backstory command. Did you mean "learn list"?'],
  ['view', 'view needs <id>.'],
  ['view a --no-turns -- -b', 'view has no use for the argument "-b".'],
  ['list --since --json', 'list needs a value after --since.'],
  ['list --json=yes', 'list takes no value after --json.'],
])('"%s" is refused in words', (line, message) => {
  expect(() => parseArguments(line.split(' '), { commands: COMMANDS })).toThrow(message);
});
