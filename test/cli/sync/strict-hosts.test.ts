import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { serveGit } from '../../support/git-http.js';
import { idsIn, imported, Team, writeScript } from '../../support/team.js';

const WINDOWS_COMMAND_LINE = 32_767;

/** From now on, git fails as it would on Windows when it is given too much. */
function limitCommandLines(repo) {
  const git = execFileSync('sh', ['-c', 'command -v git'], { env: repo.world.env });
  const check = `line="$*"; [ \${#line} -lt ${WINDOWS_COMMAND_LINE} ] || { echo too long >&2; exit 99; }`;
  writeScript(repo.at(repo.world.bin), 'git', `${check}\nexec '${String(git).trim()}' "$@"`);
}

test('200 sessions: no custom refs, then five refs a push, with short command lines', () => {
  const team = new Team();
  const ann = team.member('ann');
  for (let number = 0; number < 200; number++) {
    const id = `00000000-0000-4000-8000-${String(number).padStart(12, '0')}`;
    new ClaudeSession(ann, id, { hooks: false, start: '2026-01-05T10:00Z' }).turn('Fix the cart');
  }
  limitCommandLines(ann);
  ann.run('import');

  team.remoteHook('pre-receive', 'echo >>pushes; grep -qv refs/heads/ || exit 0; echo no; exit 1');
  const refused = ann.try('sync');
  expect(refused.status).toBe(1);
  expect(refused.stdout).toMatch(/and 190 more.*run: backstory share origin --as-branches/s);
  expect(team.remote.read('pushes')).toHaveLength(4);

  team.remoteHook('pre-receive', '[ $(wc -l) -le 5 ]');
  ann.run('share', 'origin', '--as-branches', '--yes');
  expect(ann.run('sync')).toBe('origin: pushed 200 sessions.\n');
  const bob = team.reader('bob');
  bob.run('sync');
  expect(bob.json('list', '--limit=1000')).toHaveLength(200);
  ann.run('sweep', '--keep=180');
  expect(team.live('refs/heads/backstory')).toHaveLength(180);
});

test.each([
  ['only for reading', /service=git-receive-pack/, 'You may not push to origin'],
  ['that passes on no push of ours', /\/git-receive-pack$/, 'RPC failed'],
])('behind a gateway %s, a sync still fetches and says what is left', async (_, barred, words) => {
  const team = new Team();
  const bob = team.member('bob');
  imported(bob, 'bobs');
  bob.run('learn', 'add', 'Prices are whole cents');
  bob.run('sync');
  const host = (await serveGit(team.world)).urlOf(team.remote);
  const gateway = createServer(async (request, response) => {
    const body = request.method === 'POST' ? await buffer(request) : undefined;
    if (barred.test(request.url)) return response.writeHead(403).end();
    const headers = { 'content-type': request.headers['content-type'] ?? '' };
    const answer = await fetch(host + request.url, { method: request.method, headers, body });
    response.setHeader('content-type', answer.headers.get('content-type'));
    response.end(Buffer.from(await answer.arrayBuffer()));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void gateway.close().closeAllConnections());
  await once(gateway, 'listening');

  const ann = team.reader('ann');
  ann.git('remote', 'set-url', 'origin', `http://127.0.0.1:${gateway.address().port}`);
  ann.run('share', 'origin', '--existing', '--yes');
  imported(ann, 'anns');
  const { status, stdout } = await ann.start('backstory', ['sync']);
  expect(status).toBe(1);
  expect(stdout).toMatch(/fetched 1 learning.*Refused sessions\/claude-code\/anns.*403/s);
  expect(stdout).toContain(words);
  expect(idsIn(ann)).toEqual(['anns', 'bobs']);
});
