import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { onTestFinished } from 'vitest';

/**
 * A proxy on loopback that leads only to loopback. It is in this process, so run commands with
 * `start`. `seen` gets the method and target of each request. `login` is a `user:password` to ask for.
 */
export async function serveProxy({ login = '' } = {}) {
  const seen = [];
  const statusFor = ({ method, url, headers }, { hostname }) => {
    if (login && headers['proxy-authorization'] !== `Basic ${btoa(login)}`) return 407;
    seen.push(`${method} ${url}`);
    return hostname === '127.0.0.1' ? 200 : 403;
  };
  const server = createServer((asked, response) => {
    const status = statusFor(asked, new URL(asked.url));
    if (status !== 200) return response.writeHead(status, { 'proxy-authenticate': 'Basic' }).end();
    const { method, headers } = asked;
    const onward = request(asked.url, { method, headers, agent: false }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    asked.pipe(onward).on('error', () => response.destroy());
  });
  server.on('connect', (asked, socket) => {
    const target = new URL(`http://${asked.url}`);
    const status = statusFor(asked, target);
    socket.on('error', () => {});
    if (status !== 200)
      return socket.end(
        `HTTP/1.1 ${status} No\r\nProxy-Authenticate: Basic\r\nConnection: close\r\n\r\n`,
      );
    socket.write('HTTP/1.1 200 Connected\r\n\r\n');
    pipeline(socket, connect(target.port, target.hostname), socket, () => {});
  });
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = `127.0.0.1:${server.address().port}`;
  return { address, url: `http://${login && `${login}@`}${address}`, seen };
}
