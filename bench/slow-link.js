// Leads to a port on loopback, with a delay in each direction. It prints its own port, and ends with its input.
import { connect, createServer } from 'node:net';

const [port, delayMs] = process.argv.slice(2).map(Number);

function relay(from, to) {
  from.on('data', (bytes) => setTimeout(() => to.write(bytes), delayMs));
  from.on('close', () => setTimeout(() => to.end(), delayMs));
  from.on('error', () => to.destroy());
}

const server = createServer({ noDelay: true }, (client) => {
  const host = connect({ port, host: '127.0.0.1', noDelay: true });
  relay(client, host);
  relay(host, client);
});
server.listen(0, '127.0.0.1', () => console.log(String(server.address().port)));
process.stdin.resume().on('close', () => process.exit());
