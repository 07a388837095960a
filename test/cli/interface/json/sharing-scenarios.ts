import { renameSync } from 'node:fs';
import { ClaudeSession } from '../../../support/claude-session.js';
import { learn } from '../../../support/memory.js';
import { forked, imported, Team } from '../../../support/team.js';
import { Clock } from '../../../support/working-agent.js';
import { staged, withModel } from './stage.js';

const SESSIONS = 'refs/backstory/sessions/claude-code';

function member(see, team, name) {
  const repo = staged(team.reader(name));
  see(repo, 'share', 'origin', '--existing', '--yes');
  return repo;
}

export function aTeamThatSyncs(see) {
  const team = new Team();
  const [ann, bob] = [member(see, team, 'ann'), member(see, team, 'bob')];
  imported(ann, 'first');
  learn(ann, 'Prices are whole cents');
  team.remoteHook('pre-receive', 'exit 1');
  see(ann, 'sync');
  see(ann, 'status');
  team.remoteHook('pre-receive');
  see(ann, 'sync');
  see(ann, 'sync --bundle', '../sessions.bundle');

  team.remote.git('update-ref', `${SESSIONS}/garbage`, 'main');
  see(bob, 'sync');
  team.wipe();
  see(ann, 'sync');
  see(ann, 'private', 'first');
  see(ann, 'clean', '--days', '0');
  see(ann, 'sync');
  imported(ann, 'second');
  see(ann, 'sync');
  see(ann, 'sweep', '--keep', '0');
  readWhileUnreachable(see, team, bob);
}

/** The folded session is listed, and can no longer be fetched. */
function readWhileUnreachable(see, team, repo) {
  see(repo, 'sync');
  renameSync(team.remote.path, `${team.remote.path}.away`);
  new Clock().later(repo, 90).commit('Change the app', { 'src/app.js': 'change1();\n' });
  see(repo, 'why <commit>', 'HEAD');
  see(repo, 'why <file>:<line>', 'src/app.js:1');
}

export function aHostThatMoves(see) {
  const team = new Team();
  const repo = member(see, team, 'dev');
  repo.commit('Keep sessions for a day', { '.backstory.yml': 'retention:\n  days: 1\n' });
  repo.git('push', '-q', '--no-verify');
  new ClaudeSession(repo, 'parent', { hooks: false, start: '2026-01-05T10:00Z' })
    .turn('Work on parent')
    .turn('No, never cut cents off. Always round them.');
  forked(repo, 'parent', 'fork');
  const [draft] = repo.json('learn', 'list');
  repo.run('learn', 'accept', draft.id);
  see(repo, 'sync');
  see(repo, 'sweep', '--dry-run');

  const newHost = team.world.bare('new.git');
  repo.git('remote', 'set-url', 'origin', `file://${newHost.path}`);
  see(repo, 'sync');
  see(repo, 'share', 'origin', '--yes');
  see(repo, 'sync');
  renameSync(newHost.path, `${newHost.path}.away`);
  see(repo, 'sync');
  see(repo, 'status');
  see(repo, 'purge', 'parent', '--dry-run');
  renameSync(team.remote.path, `${team.remote.path}.away`);
  see(repo, 'share', 'origin', '--move-from', team.url, '--yes');
  // The saved answer is a local file that holds the text.
  withModel(repo, { terms: ['cents'], answer: 'No [S1].' }).run('ask', 'May I cut cents off?');
  see(repo, 'purge', '--matching', 'cut cents off', '--yes');
  see(repo, 'share --off');
}

export function joiningATeam(see) {
  const team = new Team();
  const ann = member(see, team, 'ann');
  const rule = learn(ann, 'Never edit the lock file', '--kind', 'rule');
  see(ann, 'rules --pin', '--only');
  ann.commit('Pin the rules');
  ann.git('push', '-q', '--no-verify');
  see(ann, 'sync');

  const bob = staged(team.reader('bob'));
  see(bob, 'join', '--yes');
  imported(bob, 'talk');
  see(bob, 'share --session', 'talk');
  see(bob, 'learn list');
  see(bob, 'status');
  ann.run('learn', 'retire', rule);
  see(ann, 'rules --pin');
}
