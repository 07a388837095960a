// Usage: relay.js <socket> <variable> <program> [argument]...
// Runs a program with <variable> set to a loopback URL that leads to <socket>. A socket file can
// be reached from another network namespace, so the model stays in the test's own process.
import { spawn } from 'node:child_process';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';

const [socket, variable, program, ...args] = process.argv.slice(2);

const relay = createServer((client) => pipeline(client, connect(socket), client, () => {}));
relay.listen(0, '127.0.0.1', () => {
  const env = { ...process.env, [variable]: `http://127.0.0.1:${relay.address().port}` };
  const child = spawn(program, args, { env, stdio: 'inherit' });
  child.on('exit', (status) => process.exit(status ?? 1));
  process.on('SIGTERM', () => child.kill());
});
