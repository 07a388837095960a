// A branch on a remote, with the whole sessions that wrote it.
import { importArgs } from './fixtures.js';
import { Random } from './generate/random.js';
import { GeneratedSession } from './generate/session.js';
import { someFile } from './generate/text.js';
import { memberOf } from './team.js';

export const FILES = 50;
const [SESSIONS, TURNS, CALLS] = [5, 5, 12];
const HOUR = 3600_000;
/** The store's year has just ended. */
export const START = Date.UTC(2026, 0);

/** Picked as the store's sessions pick theirs, so the busiest files are among them. */
function changedFiles() {
  const random = new Random('review');
  const files = new Set();
  while (files.size < FILES) files.add(someFile(random));
  return [...files];
}

export function commit(repo, time, files) {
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
export function openPullRequest(scratch, remote) {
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
