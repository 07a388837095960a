import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { onTestFinished } from 'vitest';

let servers = 0;

/**
 * Serves the world's repositories with `git http-backend` on loopback, until the test ends.
 * With a `token`, a request must give it as a bearer token, a password or a user name.
 * `requests` follows the server's log: `{method, url, authorization, status, bytes}` for each.
 */
export async function serveGit(world, { token = '' } = {}) {
  const log = join(world.root, `requests-${++servers}.jsonl`);
  writeFileSync(log, '');
  const script = join(import.meta.dirname, 'git-http-server.js');
  // The tests block while they run a command. Outside the world, `settle` does not wait for it.
  const server = spawn(process.execPath, [script, world.root, log, token], {
    cwd: import.meta.dirname,
    env: world.env,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(server, 'exit');
  const stop = async () => {
    server.stdin.destroy();
    await exited;
  };
  onTestFinished(stop);
  const [port] = await once(server.stdout, 'data');

  const logged = () => {
    const lines = readFileSync(log, 'utf8').split('\n').slice(0, -1);
    return lines.map((line) => JSON.parse(line));
  };
  return {
    urlOf: (repo) => `http://127.0.0.1:${Number(port)}/${relative(world.root, repo.path)}`,
    // A live view, so that it may be destructured. Spread it to compare it.
    requests: new Proxy([], {
      get: (_, key) => Reflect.get(logged(), key),
      has: (_, key) => key in logged(),
    }),
    stop,
  };
}
