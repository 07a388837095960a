// The process behind `serveGit`. It prints its port, and ends when its stdin closes.
import { spawnSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

const [root, log, token] = process.argv.slice(2);

function isAllowed(authorization = '') {
  const [scheme, value = ''] = authorization.split(' ');
  const given = scheme === 'Basic' ? Buffer.from(value, 'base64').toString().split(':') : [value];
  return !token || given.includes(token);
}

function askGit({ method, url, headers }, input) {
  const [path, query = ''] = url.split('?');
  const env = {
    ...process.env,
    GIT_PROJECT_ROOT: root,
    GIT_HTTP_EXPORT_ALL: '1',
    GIT_PROTOCOL: headers['git-protocol'] ?? '',
    REMOTE_USER: 'teammate',
    REQUEST_METHOD: method,
    PATH_INFO: decodeURIComponent(path),
    QUERY_STRING: query,
    CONTENT_TYPE: headers['content-type'] ?? '',
    CONTENT_LENGTH: String(input.length),
    HTTP_CONTENT_ENCODING: headers['content-encoding'] ?? '',
  };
  const { stdout } = spawnSync('git', ['http-backend'], { env, input, maxBuffer: 1 << 30 });
  const headEnd = stdout.indexOf('\r\n\r\n');
  const lines = stdout.subarray(0, headEnd).toString().split('\r\n');
  const { Status = '200', ...fields } = Object.fromEntries(lines.map((line) => line.split(': ')));
  return { status: parseInt(Status), fields, body: stdout.subarray(headEnd + 4) };
}

const server = createServer(async (request, response) => {
  const { method, url, headers } = request;
  const input = await buffer(request).catch(() => undefined);
  if (!input) return;
  const { status, fields, body } = isAllowed(headers.authorization)
    ? askGit(request, input)
    : { status: 401, fields: { 'WWW-Authenticate': 'Basic realm="git"' }, body: '' };
  const { authorization } = headers;
  const entry = { method, url, authorization, status, bytes: input.length + body.length };
  appendFileSync(log, `${JSON.stringify(entry)}\n`);
  response.writeHead(status, fields).end(body);
});

server.listen(0, '127.0.0.1', () => console.log(String(server.address().port)));
process.stdin.resume().on('close', () => process.exit());
