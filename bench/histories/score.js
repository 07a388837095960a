// Writes a generated history to a repository, and compares what `why` says with the truth.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { importArgs } from '../fixtures.js';
import { linesOf, textOf } from './code.js';
import { generateHistory, PEOPLE } from './history.js';

const ASK = join(import.meta.dirname, 'ask.js');
const emailOf = (person) => `${person.toLowerCase()}@example.com`;

/**
 * One `{truth, named, isRight}` for each commit, each line that a commit adds, and each line of the
 * final files. `truth` says whether a session is behind it, and `named` whether `why` named one.
 * `place` has an empty repository's `cwd` and `env`, the built `dist`, and `folder(name)`.
 */
export function judgeHistory(place, seed, tasks) {
  const { cwd, env, dist } = place;
  const run = (program, args, input) =>
    execFileSync(program, args, { cwd, env, input, encoding: 'utf8', maxBuffer: 1 << 30 });
  const { commits, sessions } = generateHistory(seed, tasks);
  run('git', ['fast-import', '--quiet'], commits.map(importCommands).join(''));
  run('git', ['reset', '--quiet', '--hard']);
  for (const person of PEOPLE) {
    const folder = place.folder(`sessions-${seed}-${person}`);
    const own = sessions.filter((each) => each.person === person);
    for (const { session } of own) session.appendTo(folder);
    run('git', ['config', 'user.name', person]);
    run('git', ['config', 'user.email', emailOf(person)]);
    if (own.length > 0) run('backstory', importArgs(folder));
  }

  const ask = (targets) =>
    JSON.parse(run(process.execPath, [ASK, join(dist, 'index.js'), ...targets]));
  const shas = run('git', ['rev-list', '--reverse', 'main']).trim().split('\n');
  const judged = ask(shas).map((answer, at) => judgeCommit(answer, commits[at], commits[at - 1]));
  const { tree } = commits.at(-1);
  const fileAnswers = ask([...tree.values()].map(({ path }) => path));
  return {
    commits: judged,
    addedLines: judged.flatMap(({ lines }) => lines),
    finalLines: fileAnswers.flatMap((answer) => judgeLines(answer, tree, new Set())),
  };
}

export function scoreOf(cases) {
  const count = (field) => cases.filter((each) => each[field]).length;
  const [truths, named, right] = ['truth', 'named', 'isRight'].map(count);
  return { cases: cases.length, truths, found: right / truths, precision: right / named };
}

function importCommands({ tree, subject, person, authoredAt, committedAt }) {
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const at = (time) => `${person} <${emailOf(person)}> ${Math.floor(time / 1000)} +0000\n`;
  const files = [...tree.values()].map(
    (file) => `M 100644 inline ${file.path}\n${data(textOf(file))}`,
  );
  const header = `commit refs/heads/main\nauthor ${at(authoredAt)}committer ${at(committedAt)}`;
  return `${header}${data(subject)}deleteall\n${files.join('')}`;
}

function statementsIn(commit) {
  return [...(commit?.tree.values() ?? [])].flatMap(({ statements }) => statements);
}

/** Right if the session that is named first wrote any of it, or made it. */
function judgeCommit(answer, commit, parent) {
  const old = new Set(statementsIn(parent));
  const fresh = statementsIn(commit).filter((statement) => !old.has(statement));
  const behind = new Set([...fresh.map(({ owner }) => owner), commit.madeBy].filter(Boolean));
  const named = answer.sessions.map(({ id }) => id);
  return {
    rewrite: commit.rewrite,
    truth: behind.size > 0,
    named: named.length > 0,
    isRight: behind.has(named[0]),
    sessions: [...new Set([...behind, ...named])].map((id) => ({
      truth: behind.has(id),
      named: named.includes(id),
      isRight: behind.has(id) && named.includes(id),
    })),
    lines: judgeLines(answer, commit.tree, old),
  };
}

/** A commit that only moves or re-wraps an `old` statement has no session behind that line. */
function judgeLines({ blocks }, tree, old) {
  const files = new Map([...tree.values()].map((file) => [file.path, linesOf(file)]));
  return blocks.flatMap(({ path, start, end, session, by }) =>
    files
      .get(path)
      .slice(start - 1, end)
      // Which of two equal braces is the new one is up to the diff.
      .filter(({ text }) => /\w/.test(text))
      .map(({ statement, text }) => {
        const owner = old.has(statement) ? null : statement.owner;
        const named = by === 'edit';
        return { text, truth: owner !== null, named, isRight: named && session === owner };
      }),
  );
}
