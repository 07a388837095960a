import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { World } from '../../support/world.js';

const GIT = 'git -c user.name=Dev -c user.email=dev@example.com';
const commit = (subject, where = '') => `${GIT} ${where} commit --allow-empty -m ${subject}`;

/** Really runs each command, and returns the subjects of the session's commits. */
function recordedCommits(repo, commands) {
  const session = new ClaudeSession(repo, 'abcd', { hooks: false }).prompt('Try some commits');
  for (const command of commands) {
    const { status, stdout } = repo.exec('bash', ['-c', command]);
    expect(status).toBe(0);
    session.clock = Date.now() - 2000;
    session.bash(command, stdout);
  }
  repo.run('import');
  return repo.events('abcd').flatMap((event) => (event.kind === 'commit' ? event.subject : []));
}

test("a commit in another repository is not the session's own", () => {
  const world = new World();
  const other = world.repo('other').path;
  world.repo('repo/vendor/nested');
  const repo = world.repo('repo', { commit: false });
  repo.git('commit', '--allow-empty', '-m', 'Made by the person just now');
  const commands = [
    `cd ${world.folder('new')} && git init -q && ${commit('Fresh')}`,
    commit('Beside', '-C ../other'),
    `${commit('Quiet', '-C ../other')} -q`,
    commit('Nested', '-C vendor/nested'),
    `there=${other}; cd "$there" && ${commit('Variable')}`,
    `there=${other}; cd "$there" && ${commit('Unannounced')} -q`,
    commit('Option', `--git-dir=${other}/.git`),
    `GIT_DIR=${other}/.git ${commit('Environment')}`,
    `git init -q try && cd try && ${commit('Removed')} && cd .. && rm -rf try`,
  ];
  expect(recordedCommits(repo, commands)).toEqual([]);
});

test('a commit in this repository is, however the command got there', () => {
  const repo = new World().repo();
  repo.world.repo('other');
  repo.write({ 'src/app.js': '' });
  const commands = [
    `cd src && ${commit('Below')}`,
    `cd "$(git rev-parse --show-toplevel)" && ${commit('Computed')}`,
    `git worktree add -q ../gone && ${commit('Linked', '-C ../gone')} && git worktree remove ../gone`,
    `${commit('Theirs', '-C ../other')} && ${commit('Ours')}`,
    `${commit('Loud', '-C ../other')} && ${commit('Silent')} -q`,
  ];
  const subjects = recordedCommits(repo, commands).sort();
  expect(subjects).toEqual(['Below', 'Computed', 'Linked', 'Ours', 'Silent']);
});
