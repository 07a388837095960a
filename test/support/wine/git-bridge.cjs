// Loaded into Windows Node. Wine gives a Linux program no pipes, so git-server.js runs git instead.
// Only the installed git.exe is bridged: a bare name, or another one, goes to Windows as it would.
const processes = require('node:child_process');
const { EventEmitter } = require('node:events');
const { connect } = require('node:net');
const { createInterface } = require('node:readline');
const { PassThrough, Writable } = require('node:stream');

const { WINE_GIT, WINE_GIT_PORT } = process.env;
const { spawn, spawnSync } = processes;

function bridged(args, { env = process.env } = {}) {
  const socket = connect({ port: Number(WINE_GIT_PORT), host: '127.0.0.1', noDelay: true });
  const send = (message, done) => socket.write(`${JSON.stringify(message)}\n`, () => done?.());
  const forGit = Object.entries(env).filter(([name]) => /^(?:GIT_|LC_ALL)/.test(name));
  send({ args, env: Object.fromEntries(forGit) });

  const handle = { ref: () => socket.ref(), unref: () => socket.unref() };
  const stdin = new Writable({
    write: (bytes, _, done) => send({ bytes: bytes.toString('base64') }, done),
    final: (done) => send({}, done),
  });
  const child = Object.assign(new EventEmitter(), handle, {
    stdin: Object.assign(stdin, handle),
    stdout: Object.assign(new PassThrough(), handle),
    stderr: Object.assign(new PassThrough(), handle),
    exitCode: null,
    kill: () => socket.destroy(),
  });
  createInterface({ input: socket })
    .on('error', () => {})
    .on('line', (line) => {
      const { stream, bytes, status } = JSON.parse(line);
      if (stream) return child[stream].write(Buffer.from(bytes, 'base64'));
      child.exitCode = status;
      child.stdout.end();
      child.stderr.end();
      setImmediate(() => ['exit', 'close'].forEach((event) => child.emit(event, status, null)));
    });
  return child;
}

if (process.env.WINE_GIT_ARGS) {
  const child = bridged(JSON.parse(process.env.WINE_GIT_ARGS));
  child.stdin.end();
  child.stdout.pipe(process.stdout);
  child.on('close', (status) => (process.exitCode = status));
}

processes.spawn = (program, ...rest) =>
  program === WINE_GIT ? bridged(...rest) : spawn(program, ...rest);

processes.spawnSync = (program, args, options = {}) => {
  if (program !== WINE_GIT) return spawnSync(program, args, options);
  const env = { ...(options.env ?? process.env), WINE_GIT_ARGS: JSON.stringify(args) };
  return spawnSync(process.execPath, ['-e', '0'], { ...options, stdio: 'pipe', env });
};
