// Stands in for `docker` and `sbx`, with their documented command lines and no isolation. A sandbox
// is a folder in $SANDBOXES with a `state.json`, and its paths are those of this machine.
import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

const [engine, ...args] = process.argv.slice(2);
const folder = join(process.env.SANDBOXES, engine);
appendFileSync(join(process.env.SANDBOXES, 'calls'), `${engine} ${args.slice(0, 2).join(' ')}\n`);

function fail(message) {
  console.error(message);
  process.exit(1);
}

function sandbox(name) {
  const path = join(folder, name, 'state.json');
  if (!existsSync(path)) fail(`Error response from daemon: No such container: ${name}`);
  return { name, root: dirname(path), ...JSON.parse(readFileSync(path, 'utf8')) };
}

const all = () => (existsSync(folder) ? readdirSync(folder).map(sandbox) : []);
const print = (value) => console.log(JSON.stringify(value));

function exec(words) {
  const isInteractive = words[0] === '-i';
  const [name, program, ...rest] = words.slice(Number(isInteractive));
  const { state, home, workspace, root } = sandbox(name);
  if (state !== 'running' && engine === 'docker') fail(`container ${name} is not running`);
  const env = { ...process.env, HOME: home, PATH: `${root}/bin:${process.env.PATH}` };
  const stdio = [isInteractive ? 'inherit' : 'ignore', 'inherit', 'inherit'];
  process.exit(spawnSync(program, rest, { cwd: workspace, env, stdio }).status);
}

function copy(source) {
  const [name, path] = source.split(':');
  const { root } = sandbox(name);
  // Nothing outside the sandbox's own folder is ever read.
  const real = path.startsWith(root) ? path : join(root, path);
  if (!existsSync(real)) {
    fail(`Error response from daemon: Could not find the file ${path} in container ${name}`);
  }
  const tar = ['-cf', '-', '-C', dirname(real), basename(real)];
  process.exit(spawnSync('tar', tar, { stdio: 'inherit' }).status);
}

function inspect(name) {
  const { state, workspace, mounts: Mounts } = sandbox(name);
  const Config = { Image: 'node:20', WorkingDir: workspace, Env: ['API_KEY=a key in a variable'] };
  print([{ Id: 'c0ffee', State: { Status: state, Running: state === 'running' }, Config, Mounts }]);
}

const line = `${engine} ${args.join(' ')}`;
if (args[0] === 'exec') {
  exec(args.slice(1));
} else if (line === 'docker ps --all --format {{json .}}') {
  for (const { name, state } of all()) print({ Names: name, State: state, Image: 'node:20' });
} else if (/^docker container inspect \S+$/.test(line)) {
  inspect(args[2]);
} else if (/^docker cp .+ -$/.test(line)) {
  copy(args[1]);
} else if (line === 'sbx ls --json') {
  const row = ({ name, state, workspace }) => {
    return { name, status: state, agent: 'claude', workspaces: [workspace] };
  };
  print({ sandboxes: all().map(row) });
} else {
  fail(`unknown command: ${line}`);
}
