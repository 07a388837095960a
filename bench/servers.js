import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** Runs a script that prints its port, and ends with its input. A benchmark blocks, so it cannot serve. */
export async function withServer(scratch, args, work) {
  const server = spawn(process.execPath, args, {
    env: scratch.env,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(server, 'exit');
  try {
    const [port] = await once(server.stdout, 'data');
    return await work(Number(port));
  } finally {
    server.stdin.destroy();
    await exited;
  }
}
