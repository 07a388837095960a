import assert from 'node:assert/strict';
import { basename, join } from 'node:path';
import { PROJECT } from '../../test/support/scratch.js';
import { remoteOf } from '../fixtures.js';
import { fileNumbered } from '../generate/text.js';
import { raceSizes } from '../growth.js';
import { withServer } from '../servers.js';

const GIT_SERVER = join(PROJECT, 'test', 'support', 'git-http-server.js');
/** About one session in 400 changes it. */
const ORDINARY_FILE = fileNumbered(250);

export default async function reader(scratch, { sizes, rounds = 3 }) {
  const log = join(scratch.root, 'requests');
  await withServer(scratch, [GIT_SERVER, scratch.root, log, ''], (port) =>
    raceSizes('Reading with no clone', { scratch, sizes, rounds }, (size) => {
      const url = `http://127.0.0.1:${port}/${basename(remoteOf(scratch, size))}`;
      const repo = scratch.repo('bot');
      const check = (stdout) => assert.ok(JSON.parse(stdout).length > 0);
      const asking = (name, ...words) => {
        const args = [scratch.program, ...words, '--remote-url', url, '--json'];
        return { name, prepare: () => ({ repo, args, check }) };
      };
      return [
        { ...asking('no clone, the newest 20', 'list', '--recent=20'), growth: 'flat' },
        asking("no clone, all of a file's sessions", 'query', '--file', ORDINARY_FILE),
      ];
    }),
  );
}
