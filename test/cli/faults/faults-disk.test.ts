import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import {
  eventsIn,
  expectGitToWork,
  IS_SOAK,
  needMounts,
  OPERATIONS,
} from '../../support/faults.js';
import { TIME_LIMIT, Trial, withNoFlush, withOwnMounts } from '../../support/faults.js';
import { learn } from '../../support/memory.js';
import { idsIn, imported, Team } from '../../support/team.js';
import { World } from '../../support/world.js';

/** Runs backstory with its git directory on a small disk that has only this many pages free. */
function onFullDisk(repo, pages, args, input) {
  const script = `disk=$1 free=$2; shift 2
    mount -t tmpfs -o size=8m tmpfs "$disk"
    cp -a .git "$disk/git"
    head -c $((free * 4096)) /dev/zero >"$disk/spare"
    head -c 8M /dev/zero >"$disk/filler" 2>/dev/null && exit 99
    rm "$disk/spare"
    mount --bind "$disk/git" .git
    backstory "$@" && status=0 || status=$?
    umount -l .git; rm -rf .git; cp -a "$disk/git" .git
    exit $status`;
  return withOwnMounts(repo, script, [repo.world.folder('disk'), String(pages), ...args], input);
}

function readOnly(repo, args, input) {
  return withOwnMounts(repo, 'mount --bind -o ro .git .git; backstory "$@"', args, input);
}

const said = ({ stdout, stderr }) => stdout + stderr;
const promptsOf = (repo, id) => repo.json('view', id).prompts;

test.for(Object.keys(OPERATIONS))(
  'a %s that finds the disk full or read-only says so, and is made good by the next',
  { timeout: TIME_LIMIT },
  async (name, context) => {
    const trial = new Trial(name, needMounts(context));
    await trial.attempt('read-only', (command) => {
      const result = readOnly(trial.ann, command);
      expect([result.status, said(result)]).toEqual([1, expect.stringMatching(/read-only/i)]);
    });

    let hasFitted = false;
    const tryWith = (pages) =>
      trial.attempt(`${pages} pages free`, (command) => {
        const result = onFullDisk(trial.ann, pages, command);
        hasFitted = result.status === 0 && result.stderr === '';
        if (pages <= 5) expect(said(result)).toMatch(/no space|disk is full|out of diskspace/i);
        expect([0, 1]).toContain(result.status);
        expectGitToWork(trial.ann);
      });
    if (!IS_SOAK) return tryWith(5);
    let pages = 0;
    for (; !hasFitted; pages += 3) await tryWith(pages);
    await context.annotate(`${pages / 3} sizes of disk`);
  },
);

test('where nothing can be written, hooks say so and succeed, and reading works', (context) => {
  const repo = needMounts(context).repo();
  imported(repo, 'stored', 'Round the total');
  const session = new ClaudeSession(withNoFlush(repo), 'waiting').turn('One');
  rmSync(join(repo.path, '.git/backstory/cache'), { recursive: true });
  const spool = () => readdirSync(join(repo.path, '.git/backstory/spool'));
  const before = spool();

  const payload = session.payload('UserPromptSubmit', { prompt: 'Two' });
  for (const run of [readOnly, (_, ...rest) => onFullDisk(repo, 0, ...rest)]) {
    expect(run(repo, ['log', 'UserPromptSubmit'], payload)).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('this event was not recorded'),
    });
    expect(spool()).toEqual(before);
    for (const command of [['list'], ['search', 'total']]) {
      expect(run(repo, command)).toMatchObject({
        status: 0,
        stdout: expect.stringContaining('Round the total'),
        stderr: expect.stringContaining('Some events are still waiting'),
      });
    }
  }
  expect(promptsOf(repo, 'waiting')).toEqual(['One']);
});

const DAMAGE = {
  emptied: () => '',
  'cut short': (bytes) => bytes.subarray(0, bytes.length >> 1),
  'zeroed in the middle': (bytes) => bytes.fill(0, bytes.length >> 2, bytes.length >> 1),
  'replaced by other JSON': () => '{"tip": 7}\n',
};

function filesBelow(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
}

test('with every cache damaged, each command gives what it gave before', async () => {
  const team = new Team();
  const ann = team.member('ann').withEnv({ BACKSTORY_CODE_CACHE: '' });
  learn(ann, 'Round the cart total to whole cents');
  const session = new ClaudeSession(ann, 's1').turn('Round the cart total');
  await team.world.settle();
  const asking = new ClaudeSession(ann.withEnv({ BACKSTORY_CAPTURE: '0' }), 'asking');
  let contexts = 0;
  const answers = () => {
    asking.id = `asking-${contexts++}`;
    asking.hook('UserPromptSubmit', { prompt: 'Round the cart total' });
    const commands = [['export'], ['search', 'cart'], ['learn', 'list'], ['cost']];
    return {
      printed: commands.map(answerTo),
      recalled: asking.lastHookOutput,
      sync: ann.json('sync').ok,
    };
  };
  const answerTo = (command) => {
    const { status, stdout, stderr } = ann.try(...command, '--json');
    const timeless = stdout.replace(/"(score|generated\w*|exported\w*|until)": .*/g, '');
    return { status, timeless, stderr };
  };
  const before = answers();
  expect(before).toMatchObject({ recalled: expect.stringContaining('whole cents'), sync: true });

  for (const [name, damage] of Object.entries(DAMAGE)) {
    const folders = [join(ann.path, '.git/backstory'), join(ann.env.HOME, '.backstory/cache')];
    ann.write({ '.git/backstory/write.lock': 'x', '.git/backstory/sync.lock': 'x' });
    for (const path of folders.flatMap(filesBelow)) writeFileSync(path, damage(readFileSync(path)));
    expect(answers(), name).toEqual(before);
  }
  session.turn('And the tax');
  expect(promptsOf(ann, 's1')).toEqual(['Round the cart total', 'And the tax']);
});

test('a damaged spool file is set aside, and costs no other event, nor any of a transcript', () => {
  const repo = new World().repo();
  const spool = join(repo.path, '.git/backstory/spool');
  const damages = Object.values(DAMAGE);
  for (const transcript of [true, false]) {
    const session = new ClaudeSession(withNoFlush(repo), `s-${transcript}`, { transcript });
    session.prompt('Build it');
    for (const number of damages.keys()) session.bash(`echo damaged ${number}`);
    session.bash('echo whole').reply('Done.');
  }
  const doomed = filesBelow(spool).filter((path) => readFileSync(path).includes('damaged'));
  for (const [number, path] of doomed.entries()) {
    writeFileSync(path, damages[number % damages.length](readFileSync(path)));
  }

  repo.run('flush');
  const commandsOf = (id) => repo.events(id).flatMap(({ command }) => command ?? []);
  expect(commandsOf('s-false')).toEqual(['echo whole']);
  expect(commandsOf('s-true')).toHaveLength(damages.length + 1);
  expect(readdirSync(spool)).toEqual([]);
  expect(repo.try('doctor').stdout).toMatch(/8 .*damaged/s);
});

test.each(['events', 'events/*'])('an object that is missing, at %s, is reported', (lost) => {
  const repo = new World().repo();
  const session = imported(repo, 'damaged');
  imported(repo, 'whole');
  const listing = repo.git('ls-tree', '-rt', 'refs/backstory/sessions/claude-code/damaged');
  const [, oid] = listing.match(lost === 'events' ? /(\w+)\tevents$/m : /(\w+)\tevents\//);
  const path = join(repo.path, '.git/objects', oid.slice(0, 2), oid.slice(2));
  const bytes = readFileSync(path);
  rmSync(path);

  const complaint = expect.stringMatching(`session damaged cannot be read.*${oid}`);
  for (const command of [['view', 'damaged', '--turns'], ['export']]) {
    expect(repo.try(...command)).toMatchObject({ status: 1, stderr: complaint });
  }
  for (const command of [['search', 'Work'], ['cost']]) {
    expect(repo.try(...command).stderr, command[0]).toEqual(complaint);
  }
  Object.assign(session, { hooks: true, repo: withNoFlush(repo) }).turn('Go on');
  expect(repo.try('flush')).toMatchObject({ status: 1, stderr: complaint });
  expect(idsIn(repo)).toEqual(['damaged', 'whole']);

  writeFileSync(path, bytes);
  expect(promptsOf(repo, 'damaged')).toEqual(['Work on damaged', 'Go on']);
  expect(Object.keys(eventsIn(repo))).toHaveLength(2);
});
