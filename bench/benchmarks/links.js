import { dirname } from 'node:path';
import { judgeHistory, scoreOf } from '../histories/score.js';
import { number, printTable, verdict } from '../report.js';

const TASKS = 50;
const percent = (share) => `${(100 * share).toFixed(1)}%`;

function row(name, judged) {
  const { cases, truths, found, precision } = scoreOf(judged);
  const target = verdict('80% at 97%', found >= 0.8 && precision >= 0.97);
  return [name, number(cases), number(truths), percent(found), percent(precision), target];
}

/** Each round is a history of its own. */
export default function links(scratch, { rounds = 4, seed = 1 }) {
  const histories = Array.from({ length: rounds }, (_, round) => {
    const { path: cwd, env } = scratch.repo('history');
    const folder = (name) => scratch.folder(name);
    return judgeHistory({ cwd, env, folder, dist: dirname(scratch.program) }, seed + round, TASKS);
  });
  const all = (name) => histories.flatMap((history) => history[name]);
  const commits = all('commits');
  const rewrites = [...new Set(commits.map(({ rewrite }) => rewrite))].sort();
  const after = (rewrite) => commits.filter((commit) => commit.rewrite === rewrite);
  const pairs = commits.flatMap(({ sessions }) => sessions);
  printTable(`Links in generated histories, seeds ${seed} to ${seed + rounds - 1}`, [
    ['', 'cases', 'by sessions', 'found', 'precision'],
    row('commits, by the first session named', commits),
    ...rewrites.map((rewrite) => row(`  rewrite: ${rewrite}`, after(rewrite))),
    row('every session of every commit', pairs),
    row('lines that commits add', all('addedLines')),
    row('lines of the final files', all('finalLines')),
  ]);
}
