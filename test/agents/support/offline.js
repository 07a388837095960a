import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';

const RELAY = join(import.meta.dirname, 'relay.js');
const HANG_LIMIT_MS = 120_000;

const LOOPBACK_ONLY = [
  'sh',
  '-c',
  'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"',
  'sh',
];

/** The words that start a program in a network namespace of its own, or none where that is barred. */
export const ISOLATION =
  [['--net'], ['--net', '--map-root-user']]
    .map((flags) => ['unshare', ...flags, ...LOOPBACK_ONLY])
    .find(([program, ...args]) => spawnSync(program, [...args, 'true']).status === 0) ?? [];

/**
 * Runs an agent whose whole network is `answer({path, body}, response)`. The URL of that is put in
 * the environment variable `urlVariable`. Returns `{status, stdout, stderr}`.
 */
export async function runOffline(repo, command, { urlVariable, answer }) {
  const socket = join(repo.world.root, `model-${crypto.randomUUID().slice(0, 8)}`);
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined);
    answer({ path: request.url.split('?')[0], body }, response);
  });
  await once(server.listen(socket), 'listening');
  const [program, ...args] = [
    ...ISOLATION,
    process.execPath,
    RELAY,
    socket,
    urlVariable,
    ...command,
  ];
  try {
    return await repo.start(program, args, '', { timeout: HANG_LIMIT_MS });
  } finally {
    server.closeAllConnections();
    server.close();
  }
}
