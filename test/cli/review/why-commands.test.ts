import { statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { needs } from '../../support/programs.js';
import { onRelease } from '../../support/released.js';
import { writeScript } from '../../support/team.js';
import { World } from '../../support/world.js';

const CLIENT = 'export const clientForOrders = () => fetch("/orders");\n';
const BY_HAND = 'export const writtenByHand = "by a person";\n';
const CART = 'export const total = (items) => items.reduce(addPrice, 0);\n';
const FILES = {
  '.gitignore': 'private/\n',
  'template.js': CLIENT,
  'src/cart.js': CART,
  'package.json': JSON.stringify({
    scripts: { client: 'node tools/client.js', format: 'sh tidy.sh' },
  }),
  'tools/client.js': `require('fs').writeFileSync('src/client.js', ${JSON.stringify(CLIENT)});\n`,
  'tools/extend.js': `require('fs').appendFileSync(process.argv[2], ${JSON.stringify(CLIENT)});\n`,
  'tidy.sh': `perl -pi -e 's/ => /=>/' src/cart.js\n`,
};

/** The prompt's hook leaves git to write a status, which is done long before a model answers. */
const AWAIT_STATUS = `for try in $(seq 600); do
  find .git/backstory/cache -name '*.status' -empty | grep -q . || exit 0
  sleep 0.05
done; exit 1`;

class Agent extends ClaudeSession {
  constructor(repo, id = 'maker') {
    super(repo, id, { transcript: false });
    this.prompt('Make the client');
  }

  /** Really runs it, between its two hooks. */
  runs(command, meanwhile = () => undefined) {
    expect(this.repo.exec('sh', ['-c', AWAIT_STATUS]).status).toBe(0);
    this.hook('PreToolUse', { tool_name: 'Bash', tool_input: { command } });
    expect(this.repo.exec('sh', ['-c', command]).status).toBe(0);
    meanwhile();
    return this.bash(command);
  }

  done() {
    this.reply('Done.').repo.run('flush');
  }
}

function shop(more = {}) {
  const repo = new World().repo('shop', { commit: false });
  repo.commit('Start', { ...FILES, ...more });
  return repo;
}

/** Commits all, and gives the linked lines of that commit as `session path:line`. */
function linked(repo) {
  repo.git('add', '.');
  repo.git('commit', '-qm', 'Work');
  const blocks = repo.json('why', 'HEAD').blocks.filter(({ session }) => session);
  return blocks.flatMap(({ session, path, start, text }) =>
    text.map((_, offset) => `${session} ${path}:${start + offset}`),
  );
}

describe('what a command wrote', () => {
  test.each([
    ['cp template.js src/client.js', 'src/client.js:1'],
    ['cd src && cp ../template.js .', 'src/template.js:1'],
    ['npm run client', 'src/client.js:1'],
    ['node tools/extend.js src/cart.js', 'src/cart.js:2'],
    ['npm run format', 'src/cart.js:1'],
  ])('%s is linked, and leaves the index alone', (command, line) => {
    const repo = shop();
    const indexTime = () => statSync(join(repo.path, '.git/index')).mtimeMs;
    const before = indexTime();
    new Agent(repo).runs(command).done();
    expect(indexTime()).toBe(before);
    expect(linked(repo)).toEqual([`maker ${line}`]);
  });

  test('the first release still reads such a command', (context) => {
    const repo = shop();
    new Agent(repo).runs('npm run client').done();
    const [{ events }] = onRelease(repo, context).json('export').sessions;
    expect(events).toContainEqual(expect.objectContaining({ command: 'npm run client' }));
  });

  test("a person's edits before, during and after it are not its own", () => {
    const repo = shop();
    const agent = new Agent(repo);
    repo.write({ 'src/before.js': BY_HAND });
    agent.runs('cp template.js src/client.js', () => {
      repo.write({ 'src/during.js': BY_HAND, 'src/cart.js': CART + BY_HAND });
    });
    repo.write({ 'src/client.js': CLIENT + BY_HAND });
    agent.done();
    expect(linked(repo)).toEqual(['maker src/client.js:1']);
  });

  test.each(['before', 'after'])('nor are their lines in its file, from %s the prompt', (when) => {
    const repo = shop();
    const edit = () => repo.write({ 'src/cart.js': CART + BY_HAND });
    if (when === 'before') edit();
    const agent = new Agent(repo);
    if (when === 'after') edit();
    agent.runs('node tools/extend.js src/cart.js').done();
    expect(linked(repo)).not.toContain('maker src/cart.js:2');
  });

  test('nor those from while a slow git was listing the changes', async (context) => {
    const repo = shop();
    const world = repo.at(repo.world.root);
    const git = needs('git', context);
    const slowGit = `case "$*" in *' status '*) ;; *) exec '${git}' "$@" ;; esac
      '${git}' "$@" >../listed
      touch ../looked; until [ -e ../edited ]; do sleep 0.05; done; sleep 0.05; cat ../listed`;
    writeScript(world, 'slow/git', slowGit);
    const agent = new Agent(repo.withEnv({ PATH: `${world.path}/slow:${repo.world.env.PATH}` }));
    await expect.poll(() => world.exists('looked')).toBe(true);
    repo.write({ 'src/cart.js': CART + BY_HAND, '../edited': '' });

    Object.assign(agent, { repo }).runs('node tools/extend.js src/cart.js').done();
    expect(linked(repo)).not.toContain('maker src/cart.js:2');
  });

  test("another session's command meanwhile keeps its file", () => {
    const repo = shop();
    const [slow, quick] = [new Agent(repo, 'slow'), new Agent(repo, 'quick')];
    slow.runs('node -e 0 tidy.sh src/client.js', () => quick.runs('npm run client'));
    slow.done();
    quick.done();
    expect(repo.events('slow').filter(({ wrote }) => wrote)).toEqual([]);
    expect(linked(repo)).toEqual(['quick src/client.js:1']);
  });

  test('it keeps it too when the hook after its earlier read comes late', () => {
    const repo = shop();
    const [slow, quick] = [new Agent(repo, 'slow'), new Agent(repo, 'quick')];
    const command = 'npm run client';
    slow.runs('node -e 0 tidy.sh src/client.js', () => {
      quick.hook('PreToolUse', { tool_name: 'Bash', tool_input: { command } });
      quick.hook('PostToolUse', { tool_name: 'Read', tool_input: { file_path: 'template.js' } });
      repo.exec('sh', ['-c', command]);
      quick.bash(command);
    });
    slow.done();
    quick.done();
    expect(repo.events('slow').filter(({ wrote }) => wrote)).toEqual([]);
    expect(linked(repo)).toEqual(['quick src/client.js:1']);
  });

  test('a formatter takes no line from its writer, and changes no summary', () => {
    const repo = shop({ 'src/cart.js': '' });
    repo.write({ 'src/cart.js': CART });
    new Agent(repo, 'writer').write('src/cart.js', CART).done();
    repo.commit('Add the total');
    new Agent(repo).bash('npm test', 'Tests: 5 passed, 5 total').runs('npm run format').done();
    expect(linked(repo)).toEqual(['maker src/cart.js:1']);
    expect(repo.json('why', 'src/cart.js').sessions).toMatchObject([{ id: 'writer', lines: 1 }]);
    expect(repo.json('view', 'maker').changes.files).toEqual([]);
  });

  test.each([
    ['an ignored file', 'mkdir private && cp template.js private/a.js', {}],
    ['a secret file', 'node tools/extend.js id_rsa', {}],
    ['a copy of a secret file', 'cp .env copy.txt', { '.env': 'GREETING_OF_THE_DAY=hello\n' }],
    ['capture: summary', 'npm run client', { '.backstory.yml': 'capture: summary\n' }],
  ])('nothing is stored for %s', (_, command, files) => {
    const repo = shop(files);
    new Agent(repo).runs(command).done();
    const [{ events }] = repo.json('export').sessions;
    expect(events.filter(({ kind }) => kind === 'command').map(({ wrote }) => wrote)).toEqual([
      undefined,
    ]);
  });
});
