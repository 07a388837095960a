import assert from 'node:assert/strict';
import { importArgs, remoteOf } from '../fixtures.js';
import { Random } from '../generate/random.js';
import { GeneratedSession } from '../generate/session.js';
import { someFile } from '../generate/text.js';
import { emptyNode, race } from '../measure.js';
import { megabytes, number, printRace, printTable, verdict } from '../report.js';
import { cloneOf, memberOf } from '../team.js';
import { trafficOf } from '../traffic.js';

const [FILES, SESSIONS, TURNS, CALLS] = [50, 5, 5, 12];
const HOUR = 3600_000;
/** The store's year has just ended. */
const START = Date.UTC(2026, 0);
const RANGE = ['--base=origin/main', '--head=origin/feature'];

/** Picked as the store's sessions pick theirs, so the busiest files are among them. */
function changedFiles() {
  const random = new Random('review');
  const files = new Set();
  while (files.size < FILES) files.add(someFile(random));
  return [...files];
}

function commit(repo, time, files) {
  const date = new Date(time).toISOString();
  const env = { ...repo.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  repo.write(files);
  repo.git('add', '.');
  repo.run('git', ['commit', '--quiet', '--message=Change some files'], { env });
}

/** A whole session that edits each of the files. Returns what it added to them. */
function work(session, paths) {
  session.branch = 'feature';
  session.files = paths.map((path) => `${session.root}/${path}`);
  const contents = {};
  for (let turn = 0; Object.keys(contents).length < paths.length || turn < TURNS; turn++) {
    session.turn({ calls: CALLS });
    for (const { tool_response: response } of session.payloads) {
      if (!response?.structuredPatch) continue;
      const added = response.structuredPatch
        .flatMap(({ lines }) => lines.filter((line) => line.startsWith('+')))
        .map((line) => line.slice(1));
      const path = response.filePath.slice(session.root.length + 1);
      contents[path] = `${contents[path] ?? ''}${response.content ?? added.join('\n')}\n`;
    }
  }
  return contents;
}

/** Pushes a branch and its sessions, and returns their ids. */
function openPullRequest(scratch, remote) {
  const author = memberOf(scratch, remote, 'author');
  const files = changedFiles();
  commit(author, START, Object.fromEntries(files.map((path) => [path, ''])));
  author.git('push', '--quiet', '--no-verify', 'origin', 'main');
  author.git('checkout', '--quiet', '-b', 'feature');
  const folder = scratch.folder('pull-request');
  const ids = Array.from({ length: SESSIONS }, (_, at) => {
    const session = new GeneratedSession(`review ${at}`, { start: START + (at + 1) * 4 * HOUR });
    const own = files.filter((_, position) => position % SESSIONS === at);
    const contents = work(session, own);
    session.appendTo(folder);
    commit(author, session.clock + 60_000, contents);
    return session.id;
  });
  author.backstory(...importArgs(folder));
  author.git('push', '--quiet', '--no-verify', 'origin', 'feature');
  author.backstory('sync');
  return ids;
}

function packedBytes(repo, remote, refs) {
  const input = Buffer.from(repo.git('-C', remote, 'rev-parse', refs));
  const args = ['-C', remote, 'pack-objects', '--revs', '--delta-base-offset', '--stdout', '-q'];
  return repo.run('git', args, { input, encoding: 'buffer' }).length;
}

export default async function review(scratch, { sessions, rounds = 9 }) {
  const remote = remoteOf(scratch, sessions);
  const ids = openPullRequest(scratch, remote);
  const args = ['review', ...RANGE, '--fail-on=never', '--json'];
  const check = (stdout) => {
    const report = JSON.parse(stdout);
    assert.deepEqual(report.problems, []);
    assert.deepEqual(report.sessions.map(({ id }) => id).sort(), ids.toSorted());
    assert.ok(report.attributedLines > report.addedLines * 0.8);
  };
  const size = `${FILES} files among ${number(sessions)} sessions`;

  const ci = cloneOf(scratch, remote, 'ci');
  ci.git('fetch', '--quiet', 'origin');
  const { data, advertised } = trafficOf(scratch, ci, () => check(ci.backstory(...args)));
  const store = packedBytes(ci, remote, '--glob=refs/backstory');
  const index = packedBytes(ci, remote, 'refs/backstory/meta/index');
  const share = (bytes) => `${((100 * bytes) / store).toFixed(1)}%`;
  printTable(`What a fresh checkout fetches to review ${size}`, [
    ['the store, packed', megabytes(store)],
    ['fetched', megabytes(data), share(data), verdict('under 5%', data < store * 0.05)],
    ['  the index, packed', megabytes(index), share(index)],
    ['  the rest', megabytes(data - index), share(data - index)],
    ['lists of refs', megabytes(advertised), share(advertised)],
  ]);

  const reviewing = (name, ...flags) => ({
    name,
    prepare: () => ({ repo: ci, args: [scratch.program, ...args, ...flags], check }),
  });
  const contenders = [emptyNode(ci), reviewing('review'), reviewing('--no-fetch', '--no-fetch')];
  printRace(`A review of ${size}, once fetched`, await race(contenders, rounds), { maxRatio: 15 });
}
