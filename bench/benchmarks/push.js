import assert from 'node:assert/strict';
import { remoteOf } from '../fixtures.js';
import { race } from '../measure.js';
import { number, printRace } from '../report.js';
import { cloneOf, memberOf, recordSession } from '../team.js';

/** Pushes one small commit a round, to a branch of its own. */
function pushing(scratch, name, repo, branch) {
  const prepare = async (round) => {
    // The sync that the hook leaves running must not slow the next contender.
    await scratch.settle();
    repo.write({ [`${branch}.txt`]: `${round}\n` });
    repo.git('add', '.');
    repo.git('commit', '--quiet', `--message=Change ${round}`);
    return { repo, program: 'git', args: ['push', '--quiet', 'origin', `HEAD:${branch}`] };
  };
  return { name, prepare, maxRatio: branch === 'plain' ? undefined : 2 };
}

export default async function push(scratch, { sizes, rounds = 21 }) {
  for (const sessions of sizes) await compare(scratch, sessions, rounds);
}

async function compare(scratch, sessions, rounds) {
  const remote = remoteOf(scratch, sessions);
  const bystander = cloneOf(scratch, remote, 'bystander');
  const plainRemote = scratch.folder(`plain-${sessions}.git`);
  bystander.git('clone', '--quiet', '--bare', '.', plainRemote);
  const member = memberOf(scratch, remote, 'member');
  const id = recordSession(scratch, member, 'carried');

  const contenders = [
    pushing(
      scratch,
      'no backstory on either side',
      cloneOf(scratch, plainRemote, 'plain'),
      'plain',
    ),
    pushing(scratch, 'sessions on the remote only', bystander, 'bystander'),
    pushing(scratch, 'sharing, with the push hook', member, 'member'),
  ];
  const results = await race(contenders, rounds);

  // The hook succeeds whatever happens, so only the remote shows that it did its work.
  await scratch.settle();
  assert.notEqual(member.git('ls-remote', 'origin', `refs/backstory/sessions/*/${id}`), '');
  printRace(`An ordinary git push at ${number(sessions)} sessions`, results);
}
