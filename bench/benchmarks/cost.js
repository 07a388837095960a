import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT } from '../../test/support/scratch.js';
import { cached, GENERATOR, importArgs } from '../fixtures.js';
import { sessionOfYear } from '../generate/session.js';
import { emptyNode, race } from '../measure.js';
import { printRace, verdict } from '../report.js';

const CCUSAGE = 'ccusage@20.0.24';
const CCUSAGE_ARGS = ['claude', 'monthly', '--json', '--offline', '--mode', 'calculate'];
const SESSIONS_A_MEGABYTE = 0.67;

export default async function cost(scratch, { rounds = 7, megabytes }) {
  for (const size of megabytes) await compare(scratch, size, rounds);
}

async function compare(scratch, megabytes, rounds) {
  const home = cached(`claude-home-${megabytes}`, GENERATOR, (folder) =>
    generate(folder, megabytes),
  );
  const repo = scratch.repo('cost');
  repo.backstory(...importArgs(home));
  repo.git('gc', '--quiet');
  const { main, sessions } = repo.json('cost');
  const program = installCcusage();

  const theirs = () => ({
    repo,
    program: 'env',
    args: [`CLAUDE_CONFIG_DIR=${home}`, process.execPath, program, ...CCUSAGE_ARGS],
    check(stdout) {
      const { totals } = JSON.parse(stdout);
      assert.deepEqual(
        [
          totals.inputTokens,
          totals.outputTokens,
          totals.cacheReadTokens,
          totals.cacheCreationTokens,
        ],
        [main.input, main.output, main.cacheRead, main.cacheWrite],
      );
    },
  });
  const ours = () => ({ repo, args: [scratch.program, 'cost', '--json'] });
  const uncached = () => {
    rmSync(join(repo.path, '.git/backstory/cache/replies'));
    return ours();
  };
  const results = await race(
    [
      { name: CCUSAGE, prepare: theirs },
      { name: 'cost', prepare: ours },
      { name: 'cost, first run', prepare: uncached },
      emptyNode(repo),
    ],
    rounds,
  );
  printRace(`The cost of ${sessions} generated sessions, ${megabytes} MB`, results);
  const speedUp = results[0].wallMs / results[1].wallMs;
  const target = megabytes >= 2000 ? 20 : 3;
  console.log(
    `  ${speedUp.toFixed(1)} times as fast; ${verdict(`at least ${target}`, speedUp >= target)}`,
  );
}

function generate(home, megabytes) {
  const folder = join(home, 'projects', 'shop');
  mkdirSync(folder, { recursive: true });
  const expected = Math.ceil(megabytes * SESSIONS_A_MEGABYTE);
  for (let at = 0, bytes = 0; bytes < megabytes * 1e6; at++) {
    const session = sessionOfYear(at, expected).allTurns();
    bytes += Buffer.byteLength(session.lines.join(''));
    session.appendTo(folder);
  }
}

function installCcusage() {
  const prefix = join(PROJECT, '.tools', CCUSAGE);
  const program = join(prefix, 'node_modules', '.bin', 'ccusage');
  if (!existsSync(program))
    execFileSync('npm', ['install', '--prefix', prefix, '--ignore-scripts', '--no-audit', CCUSAGE]);
  return program;
}
