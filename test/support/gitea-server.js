// A real Gitea on loopback, over HTTPS, for tests and benchmarks.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { request } from 'node:https';
import { createServer } from 'node:net';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const PASSWORD = 'only-for-this-test';
/** Gitea does not run as root. */
const NOBODY = { uid: 65534, gid: 65534 };

export class GiteaServer {
  root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'gitea-')));
  certificate = join(this.root, 'cert.pem');

  async start(programs) {
    const { root } = this;
    this.port = await freePort();
    this.origin = `https://127.0.0.1:${this.port}`;
    // The other user may have no way into the checkout.
    const program = join(root, 'gitea');
    fs.copyFileSync(join(programs, 'gitea'), program);
    const user = process.getuid() === 0 ? NOBODY : undefined;
    const USER = user ? 'nobody' : userInfo().username;
    fs.writeFileSync(join(root, 'app.ini'), settings(root, this.port, USER));
    if (user)
      for (const name of ['.', 'app.ini']) fs.chownSync(join(root, name), user.uid, user.gid);
    const env = { HOME: root, PATH: process.env.PATH, USER, GITEA_WORK_DIR: root };
    const options = { cwd: root, env, ...user };
    const config = ['--config', join(root, 'app.ini')];
    const run = (name, ...args) => {
      const { status, stdout, stderr, error } = spawnSync(name, args, options);
      if (status !== 0) throw error ?? new Error(`${name} failed: ${stdout}${stderr}`);
    };

    run(
      ...['openssl', 'req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-days', '1'],
      ...['-subj', '/CN=127.0.0.1', '-addext', 'subjectAltName=IP:127.0.0.1'],
      ...['-keyout', 'key.pem', '-out', 'cert.pem'],
    );
    run(program, ...config, 'migrate');
    run(
      ...[program, ...config, 'admin', 'user', 'create', '--admin', '--username', 'keeper'],
      ...['--password', PASSWORD, '--email', 'keeper@example.com', '--must-change-password=false'],
    );

    const log = join(root, 'output');
    const output = fs.openSync(log, 'w');
    const server = spawn(program, [...config, 'web'], {
      ...options,
      stdio: ['ignore', output, output],
    });
    fs.closeSync(output);
    this.server = server;
    this.exited = once(server, 'exit');
    const deadline = Date.now() + 60_000;
    while (!(await this.api('keeper', 'GET /version').catch(() => undefined))) {
      if (server.exitCode !== null || Date.now() > deadline)
        throw new Error(fs.readFileSync(log, 'utf8'));
      await sleep(100);
    }
  }

  async stop() {
    this.server?.kill('SIGKILL');
    await this.exited;
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Makes an account, and returns its token. */
  async account(name) {
    const account = { username: name, password: PASSWORD, email: `${name}@example.com` };
    await this.api('keeper', 'POST /admin/users', { ...account, must_change_password: false });
    const token = { name: 'git', scopes: ['write:repository'] };
    return (await this.api(name, `POST /users/${name}/tokens`, token)).sha1;
  }

  /** Calls the API as a user, for example `api('ann', 'POST /user/repos', { name })`. */
  async api(user, call, body) {
    const [method, path] = call.split(' ');
    const sent = request(`${this.origin}/api/v1${path}`, {
      method,
      auth: `${user}:${PASSWORD}`,
      ca: fs.readFileSync(this.certificate),
      headers: { 'content-type': 'application/json' },
      agent: false,
    }).end(JSON.stringify(body));
    const [response] = await once(sent, 'response');
    const answer = await text(response);
    if (response.statusCode >= 300) throw new Error(`${call}: ${response.statusCode} ${answer}`);
    return answer && JSON.parse(answer);
  }

  urlOf(repository) {
    return `${this.origin}/${repository}.git`;
  }
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** All that could call another machine is off. */
function settings(root, port, user) {
  return `RUN_USER = ${user}
[server]
PROTOCOL = https
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = https://127.0.0.1:${port}/
LOCAL_ROOT_URL = https://127.0.0.1:${port}/
CERT_FILE = ${root}/cert.pem
KEY_FILE = ${root}/key.pem
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
DISABLE_WEBHOOKS = true
[cron.update_checker]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[openid]
ENABLE_OPENID_SIGNIN = false
[oauth2]
ENABLED = false
[repository]
DISABLE_MIGRATIONS = true
[mirror]
ENABLED = false
[actions]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[log]
LEVEL = Warn
`;
}
