/** Plants a unique word wherever text enters, plays a random history, and searches every byte. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { inAgent, Team } from '../../support/team.js';

const SEEDS = (process.env.BACKSTORY_TEST_SEEDS ?? '1 2 3').split(' ').map(Number);
/** Each history has all of these, in an order of its own. */
const ACTIONS = [
  ...['record', 'record', 'record', 'recordPrivate', 'recordPrivate', 'checkout', 'checkout'],
  ...['share', 'sync', 'sync', 'agentReads', 'agentReads', 'agentWrites', 'agentWrites'],
  ...['agentOversteps', 'accept', 'personWrites', 'report', 'report', 'clean', 'purge', 'purge'],
];
const READINGS = ['list', 'search work', 'export', 'learn list', 'work list', 'digest', 'review'];
const FOR_OTHERS = [
  ...['markdown', 'html', 'sarif', 'github'].map(
    (format) => `review --no-fetch --format ${format}`,
  ),
  ...['report -o -', 'digest --format markdown'],
];

class History {
  /** Each is `{text, place, session?, item?, isRuledOut?}`. */
  words = [];
  sessions = [];
  items = [];
  isSharing = false;

  constructor(public team) {
    this.dev = team.reader('dev');
    this.term = this.plant('term', { isRuledOut: true });
    this.dev.git('checkout', '-qb', 'lax');
    this.dev.git('checkout', '-qb', 'strict');
    this.dev.commit('Rules', { '.gitignore': 'data/\n' });
    this.checkout(0);
  }

  plant(place, about) {
    const text = `pw${this.words.length}x${place.replace(/\W/g, '')}9q`;
    this.words.push({ text, place, ...about });
    return text;
  }

  /** The terms are untracked, so that the code's own objects never hold one. */
  checkout(pick) {
    this.isStrict = pick % 2 === 0;
    this.dev.git('checkout', '-q', this.isStrict ? 'strict' : 'lax');
    this.dev.write({ '.git/info/exclude': '.backstory.yml\n.env\n' });
    if (this.isStrict) this.dev.write({ '.backstory.yml': `redact:\n  terms: [${this.term}]\n` });
    else rmSync(join(this.dev.path, '.backstory.yml'), { force: true });
  }

  /** The turn stays open, so whichever command comes next stores it. */
  record(pick) {
    const session = { id: `s${this.sessions.length}e`, isEarlier: !this.isSharing };
    this.sessions.push(session);
    const word = (place) => this.plant(place, { session });
    const secret = (place) => this.plant(place, { session, isRuledOut: true });
    const [variable, inFile] = [secret('variable'), secret('dotenv')];
    const file = `src/${session.id}.js`;
    const code = `export const total = (cart) => cart.sum(${session.id});\n`;
    const shell = this.dev.withEnv({ DB_PASSWORD: variable });
    shell.write({ 'apps/api/.env': `API_TOKEN=${inFile}\n`, [file]: code });

    const agent = new ClaudeSession(shell, session.id, { transcript: pick % 2 === 0 })
      .prompt(`Work on ${word('prompt')} ${this.isStrict ? this.term : ''}`)
      .write(file, code)
      .write(`docs/${word('path')}.md`, `${word('patch')}\n`)
      .bash(`npm test ${word('command')}`, `Error: ${word('error')} ${variable} ${inFile}`, 1)
      .bash('make', word('output'))
      .tool('ExitPlanMode', { plan: word('plan') }, {})
      .tool('WebSearch', { query: word('query') }, {});
    if (this.isStrict) agent.write('data/rows.csv', secret('ignored'));
    agent.prompt(`No, that's wrong. Never use ${word('correction')} here`);
    if (pick % 2 === 0) agent.assistant({ type: 'text', text: word('reply') });
    this.dev.commit('Code');
    rmSync(join(this.dev.path, 'apps'), { recursive: true });
    if (pick % 3 === 0) this.checkout(Number(this.isStrict));
    return session;
  }

  recordPrivate(pick) {
    const session = this.record(pick);
    (pick % 2 ? this.dev : inAgent(this.dev, session.id)).run('private', session.id);
    session.isPrivate = true;
  }

  share(pick) {
    const existing = pick % 3 === 0;
    this.dev.run('share', 'origin', '--yes', ...(existing ? ['--existing'] : []));
    if (existing) for (const session of this.sessions) session.isEarlier = false;
    this.isSharing = true;
  }

  sync() {
    this.dev.run('sync');
  }

  /** In a session of its own, which records each command with what it printed. */
  asAgent(commands) {
    const id = `agent${this.words.length}-${Date.now()}`;
    const session = new ClaudeSession(this.dev, id, { transcript: false }).prompt('Look around');
    return commands.map((words) => {
      const { stdout, stderr, status } = inAgent(this.dev, id).try(...words.split(' '));
      session.bash(`backstory ${words}`, stdout + stderr, status);
      return stdout;
    });
  }

  agentReads(pick) {
    const some = this.sessions[pick % this.sessions.length];
    const chosen = READINGS.filter((_, position) => (position + pick) % 2 === 0);
    const printed = this.asAgent([...chosen, `view ${some.id}`, `resume ${some.id}`]);
    expect(this.found(printed.join(), isPrivate)).toEqual([]);
  }

  agentOversteps(pick) {
    const some = this.sessions.findLast((each) => each.isPrivate) ?? this.sessions[0];
    const secret = this.plant('purge text', { isRuledOut: true });
    const share = `share origin --yes${pick % 2 ? ' --existing' : ''}`;
    this.asAgent([`private ${some.id} --off`, share, `purge --matching ${secret} --yes`, 'sync']);
  }

  agentWrites(pick) {
    const session = pick % 3 === 0 ? undefined : this.sessions[pick % this.sessions.length];
    for (const kind of ['learn', 'work']) {
      const item = { kind, session, isProposal: true };
      const text = this.plant(`${kind} by agent`, { item });
      item.id = inAgent(this.dev, session?.id).json(kind, 'add', `Mind ${text}`).id;
      this.items.push(item);
    }
  }

  personWrites() {
    const item = { kind: 'learn' };
    item.id = this.dev.json('learn', 'add', `Mind ${this.plant('learning', { item })}`).id;
    this.items.push(item);
  }

  accept(pick) {
    const waiting = this.items.filter(({ isProposal, isPurged }) => isProposal && !isPurged);
    const item = waiting[pick % waiting.length];
    if (!item) return;
    this.dev.run(item.kind, 'accept', item.id);
    item.isProposal = false;
  }

  report() {
    for (const words of ['search work', 'learn list', 'weekly', 'report', 'recall mind'])
      this.dev.run(...words.split(' '));
    const outputs = FOR_OTHERS.map((words) => this.dev.try(...words.split(' ')).stdout);
    expect(this.found(outputs.join(), (word) => isPrivate(word) || isGone(word))).toEqual([]);
  }

  clean() {
    const { deleted } = this.dev.json('clean', '--days', '0');
    for (const session of this.sessions)
      session.isCleaned ||= deleted.some(({ id }) => id === session.id);
  }

  purge(pick) {
    const candidates = [...this.sessions, ...this.items].filter((each) => !each.isPurged);
    const victim = candidates[pick % candidates.length];
    if (!victim) return;
    const { text } = this.words.find(
      ({ session, item, isRuledOut }) => (item ?? session) === victim && !isRuledOut,
    );
    const isByText = pick % 2 === 0 && !victim.isCleaned;
    this.dev.run('purge', ...(isByText ? ['--matching', text] : [victim.id]), '--yes');
    victim.isPurged = true;
    this.dev.git('gc', '-q', '--prune=now');
    const folders = ['.git', join(this.dev.env.HOME, '.backstory')];
    const files = this.dev.exec('grep', ['-rhaoE', 'pw[0-9]+x[a-z]+9q', ...folders]).stdout;
    expect(this.found(files + this.dev.everyObject(), isPurged)).toEqual([]);
  }

  found(bytes, among) {
    return this.words.filter((word) => among(word) && bytes.includes(word.text)).map(nameOf);
  }
}

const nameOf = ({ place, session, item }) => `${place} of ${(item ?? session)?.id}`;
const isPrivate = ({ session, item }) =>
  item ? item.isProposal && item.session?.isPrivate : session?.isPrivate;
const isPurged = ({ session, item }) => (item ?? session)?.isPurged;
const isGone = (word) => word.isRuledOut || isPurged(word);
const isWithheld = (word) =>
  word.isRuledOut || word.item?.isProposal || word.session?.isPrivate || word.session?.isEarlier;

test.each(SEEDS)(
  'no withheld word leaves, and no purged one stays: seed %i',
  async (seed) => {
    const count = { minLength: ACTIONS.length, maxLength: ACTIONS.length };
    const play = fc.tuple(fc.shuffledSubarray(ACTIONS, count), fc.array(fc.nat(999), count));
    const [[actions, picks]] = fc.sample(fc.noBias(play), { seed, numRuns: 1 });
    const team = new Team();
    const history = new History(team);
    history.record(seed);
    for (const [position, action] of actions.entries()) {
      history[action](picks[position]);
      await team.world.settle();
      expect(history.found(team.remote.everyObject(), isWithheld), action).toEqual([]);
    }

    // This one is shared in any case, so every place is shown to reach the remote when it may.
    const last = history.record(0);
    history.report();
    history.sync();
    team.remote.git('gc', '-q', '--prune=now');
    const remote = team.remote.everyObject();
    expect(history.found(remote, (word) => isWithheld(word) || isPurged(word))).toEqual([]);
    const isShared = (word) => word.session === last && !word.isRuledOut;
    expect(history.found(remote, isShared)).toEqual(history.words.filter(isShared).map(nameOf));
  },
  600_000,
);
