// Runs this machine's git for git-bridge.cjs, until its input ends. A line of JSON is a message.
import { spawn } from 'node:child_process';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';

const [root] = process.argv.slice(2);
const PRINTS_PATHS = ['rev-parse', 'worktree', '--show-origin'];

function fromWindows(text) {
  if (text.endsWith('=\\\\.\\nul')) return text.replace(/=.*/, '=/dev/null');
  return text.replace(/\bZ:([\\/].*)/i, (_, path) => path.replaceAll('\\', '/'));
}

function start({ args, env }, socket) {
  const send = (message) => socket.write(`${JSON.stringify(message)}\n`);
  const given = Object.entries(env).map(([name, value]) => [name, fromWindows(value)]);
  const git = spawn('git', args.map(fromWindows), {
    env: { ...process.env, ...Object.fromEntries(given) },
  });
  const printsPaths = args.some((arg) => PRINTS_PATHS.includes(arg));
  for (const stream of ['stdout', 'stderr']) {
    git[stream].on('data', (bytes) => {
      const shown = printsPaths ? Buffer.from(`${bytes}`.replaceAll(root, `Z:${root}`)) : bytes;
      send({ stream, bytes: shown.toString('base64') });
    });
  }
  git.stdin.on('error', () => {});
  git.on('close', (status) => socket.end(`${JSON.stringify({ status })}\n`));
  socket.on('close', () => git.stdin.end());
  return git;
}

const server = createServer({ noDelay: true }, (socket) => {
  let git;
  createInterface({ input: socket })
    .on('error', () => {})
    .on('line', (line) => {
      const message = JSON.parse(line);
      if (message.args) git = start(message, socket);
      else if (message.bytes === undefined) git.stdin.end();
      else git.stdin.write(Buffer.from(message.bytes, 'base64'));
    });
  socket.on('error', () => {});
});
server.listen(0, '127.0.0.1', () => console.log(String(server.address().port)));
process.stdin.resume().on('end', () => process.exit());
