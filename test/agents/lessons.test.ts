import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { learn } from '../support/memory.js';
import { Team, writeScript } from '../support/team.js';
import { World } from '../support/world.js';
import * as claudeCode from './support/claude-code.js';
import * as openai from './support/codex.js';

const CORRECTION = "No, don't amend commits here. Always make a new commit.";
const LESSON = 'Never amend a commit here. Make a new one.';
const AMEND = 'git commit --amend --allow-empty -m Tidy';
const NUDGE = 'if the user has just corrected you';
const SAVING = { text: LESSON, quote: CORRECTION, commands: ['git commit --amend'] };

/** Each takes a prompt and replies, and returns what the model was sent and the person was shown. */
const AGENTS = {
  'claude-code': {
    run: claudeCode.bash,
    say: claudeCode.say,
    save: claudeCode.call('mcp__backstory__save', SAVING),
    async ask(repo, prompt, replies, resume) {
      // What the folder's trust dialog records. Until then, the project's permissions do not count.
      const projects = { [repo.path]: { hasTrustDialogAccepted: true } };
      const home = repo.at(repo.world.home);
      const state = home.exists('.claude.json') ? JSON.parse(home.read('.claude.json')) : {};
      home.write({ '.claude.json': JSON.stringify({ ...state, projects }) });
      // Saving is not among these, so only what `init` allowed lets it through.
      const permissions = ['--allowedTools', 'Bash(git commit:*)'];
      const { id, requests } = await claudeCode.claude(repo, prompt, replies, {
        resume,
        permissions,
      });
      return { id, sent: requests.map(({ text }) => text), shown: claudeNotices(repo, id) };
    },
  },
  codex: {
    run: (cmd) => openai.scripted('exec_command', { cmd, login: false }),
    say: openai.say,
    save: openai.scripted('mcp__backstory__save', SAVING),
    async ask(repo, prompt, replies, resume) {
      const command = resume ? ['resume', resume] : [];
      // Only its terminal interface shows what hooks say to the person, so their output is copied.
      const bin = repo.world.folder('copying-bin');
      const real = join(repo.world.bin, 'backstory');
      const copying = `[ "$1" = log ] || exec ${real} "$@"\n${real} "$@" | tee -a ${bin}/said`;
      writeScript(repo.at(bin), 'backstory', copying);
      repo.at(bin).write({ said: '' });
      const watched = repo.withEnv({ PATH: `${bin}:${repo.world.env.PATH}` });
      const { id, requests } = await openai.codex(watched, prompt, replies, { command });
      const answers = repo.at(bin).read('said').split('\n').filter(Boolean).map(JSON.parse);
      const shown = answers.map(({ systemMessage = '' }) => systemMessage).join('\n');
      return { id, sent: requests.map(({ text }) => text), shown };
    },
  },
};

/** Without a terminal, Claude Code puts what it would show into the transcript. */
function claudeNotices(repo, id) {
  const projects = join(repo.env.HOME ?? repo.world.home, '.claude', 'projects');
  const name = readdirSync(projects, { recursive: true }).find((each) =>
    each.endsWith(`${id}.jsonl`),
  );
  const lines = readFileSync(join(projects, name), 'utf8').trim().split('\n').map(JSON.parse);
  const notices = lines.filter(({ attachment }) => attachment?.type === 'hook_system_message');
  return notices.map(({ attachment }) => attachment.content).join('\n');
}

test.each(Object.keys(AGENTS))(
  "%s is corrected, saves the lesson, the person keeps it, and a teammate's agent is told",
  async (name) => {
    const { run, say, save, ask } = AGENTS[name];
    const team = new Team();
    const ann = team.world.clone(team.url, 'ann');
    ann.run('share', 'origin', '--existing', '--yes');
    ann.run('init', '--agent', name);
    ann.commit('Record sessions');

    const first = await ask(ann, 'Tidy the last commit', [run(AMEND), say('I amended it.')]);
    expect(first.sent[0]).toContain('save a lesson');
    expect(first.sent.at(-1)).not.toContain(NUDGE);

    const corrected = await ask(ann, CORRECTION, [save, say('Noted.')], first.id);
    expect(corrected.sent[0]).toContain(NUDGE);
    expect(corrected.sent[1]).toContain('Saved, and in use for this user');
    const [, keep] = /"(keep \w{4})"/.exec(corrected.shown);
    expect(corrected.sent.join()).not.toContain(keep);
    ann.run('sync');
    expect(team.remote.git('for-each-ref', 'refs/backstory/meta/memory')).toBe('');

    const kept = await ask(ann, keep, [], first.id);
    expect(kept.sent).toEqual([]);
    ann.git('push', '-q');
    await team.world.settle();

    const bob = team.world.clone(team.url, 'bob');
    bob.run('init', '--agent', name);
    bob.run('sync');
    const told = await ask(bob, 'Go on', [run(AMEND), say('I will not do that again.')]);
    expect(told.sent.map((text) => text.includes(LESSON))).toEqual([false, true]);
    expect(told.shown).toContain(LESSON);
  },
);

test.each(Object.keys(AGENTS))(
  '%s reads a lesson that holds before the call runs',
  async (name) => {
    const { run, say, ask } = AGENTS[name];
    const repo = new World().repo();
    repo.run('init', '--agent', name);
    learn(repo, LESSON, '--on-command', 'git commit', '--hold');
    const commit = (subject) => run(`git commit --allow-empty -m ${subject}`);
    const { sent } = await ask(repo, 'Go on', [commit('Held'), commit('Again'), say('Done.')]);
    expect(sent[1]).toContain(LESSON);
    expect(repo.git('log', '--format=%s').split('\n')).toEqual(['Again', 'Start']);
  },
);
