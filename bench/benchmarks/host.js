import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { GiteaServer } from '../../test/support/gitea-server.js';
import { remoteOf } from '../fixtures.js';
import { fileNumbered } from '../generate/text.js';
import { raceSizes } from '../growth.js';
import { openPullRequest } from '../pull-request.js';
import { withServer } from '../servers.js';
import { recordSession } from '../team.js';

const SLOW_LINK = join(import.meta.dirname, '..', 'slow-link.js');
const ROUND_TRIP_MS = 40;

export default async function host(scratch, { sizes, rounds = 3 }) {
  const programs = process.env.BACKSTORY_TEST_GITEA;
  if (!programs)
    return console.log(
      '\nFor the figures with a real host, set BACKSTORY_TEST_GITEA to a folder that has gitea.',
    );
  const gitea = new GiteaServer();
  try {
    await gitea.start(programs);
    const token = await gitea.account('dev');
    for (const size of sizes) await publish(scratch, gitea, size);
    await withServer(scratch, [SLOW_LINK, gitea.port, ROUND_TRIP_MS / 2], (port) => {
      const title = `Against Gitea over HTTPS, with ${ROUND_TRIP_MS} ms for a round trip`;
      const link = { origin: `https://127.0.0.1:${port}`, token, certificate: gitea.certificate };
      return raceSizes(title, { scratch, sizes, rounds: Math.min(rounds, 3) }, (size) =>
        workAt(scratch, link, size),
      );
    });
  } finally {
    await gitea.stop();
  }
}

/** A push of a thousand refs would start Gitea's hook for each, so they are put straight into its folder. */
async function publish(scratch, gitea, size) {
  const remote = remoteOf(scratch, size);
  openPullRequest(scratch, remote);
  await gitea.api('dev', 'POST /user/repos', { name: `team-${size}`, default_branch: 'main' });
  const folder = join(gitea.root, 'data', 'gitea-repositories', 'dev', `team-${size}.git`);
  const { uid, gid } = statSync(folder);
  const repo = scratch.repo('publishing');
  repo.run('cp', [
    '-R',
    ...['objects', 'refs', 'packed-refs'].map((name) => join(remote, name)),
    folder,
  ]);
  repo.run('chown', ['-R', `${uid}:${gid}`, folder]);
}

function workAt(scratch, { origin, token, certificate }, size) {
  const url = `${origin}/dev/team-${size}.git`;
  const cloned = (name) => {
    const repo = scratch.repo(`${name}-${size}`);
    repo.env = { ...repo.env, NODE_EXTRA_CA_CERTS: certificate };
    repo.git('config', 'http.sslCAInfo', certificate);
    repo.git('config', 'http.extraHeader', `Authorization: token ${token}`);
    repo.git('remote', 'add', 'origin', url);
    repo.git('fetch', '--quiet', 'origin');
    return repo;
  };
  const member = cloned('member');
  member.backstory('share', 'origin', '--existing', '--yes');
  member.backstory('sync');
  const running = (name, repoFor, words, check) => ({
    name,
    prepare: (round) => ({
      repo: repoFor(round),
      args: [scratch.program, ...words, '--json'],
      check: (stdout) => assert.ok(check(JSON.parse(stdout)), stdout),
    }),
  });
  const withSession = (round) => {
    recordSession(scratch, member, `hosted ${round}`);
    return member;
  };
  const review = ['review', '--base=origin/main', '--head=origin/feature', '--fail-on=never'];
  const found = (records) => records.length > 0;
  return [
    running(
      'hosted, one session pushed',
      withSession,
      ['sync'],
      ({ remotes }) => remotes[0].pushed.length === 1,
    ),
    running(
      'hosted, a first sync',
      () => cloned('newcomer'),
      ['sync'],
      ({ ok }) => ok,
    ),
    running(
      'hosted, a fresh review',
      () => cloned('ci'),
      review,
      ({ sessions }) => found(sessions),
    ),
    running(
      'hosted, no clone, the newest 20',
      () => member,
      ['list', '--recent=20', '--remote-url', url],
      found,
    ),
    running(
      "hosted, no clone, a file's",
      () => member,
      ['query', '--file', fileNumbered(250), '--remote-url', url],
      found,
    ),
  ];
}
