// Counts the bytes between a clone and a remote, by copying what git's two server programs exchange.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const SERVERS = { uploadpack: 'upload-pack', receivepack: 'receive-pack' };
const ADVERTISED_REF = /^[0-9a-f]{40} (HEAD|refs\/)/;
const LENGTH_DIGITS = 4;

/** What `work` moves in both directions: the lists of the remote's refs, and all the rest. */
export function trafficOf(scratch, repo, work) {
  const folder = scratch.folder('traffic');
  const relay = join(scratch.root, 'relay');
  const script = `#!/bin/sh\ntee '${folder}'/$$.sent | git "$@" | tee '${folder}'/$$.received\n`;
  writeFileSync(relay, script, { mode: 0o755 });
  for (const [setting, server] of Object.entries(SERVERS)) {
    repo.git('config', `remote.origin.${setting}`, `'${relay}' ${server}`);
  }
  work();
  for (const setting of Object.keys(SERVERS))
    repo.git('config', '--unset', `remote.origin.${setting}`);

  const read = (suffix) =>
    readdirSync(folder)
      .filter((name) => name.endsWith(suffix))
      .map((name) => readFileSync(join(folder, name)));
  const [sent, received] = [read('.sent'), read('.received')];
  rmSync(folder, { recursive: true });
  const lists = received.map(advertisedBytes).filter((bytes) => bytes > 0);
  const advertised = sum(lists);
  const all = sum([...sent, ...received].map(({ length }) => length));
  return { data: all - advertised, advertised, advertisements: lists.length };
}

/** A server speaks in packets that start with their length. Those below 4 are separators. */
function advertisedBytes(stream) {
  let bytes = 0;
  for (let start = 0; start < stream.length;) {
    const body = start + LENGTH_DIGITS;
    const length = Math.max(LENGTH_DIGITS, parseInt(stream.toString('latin1', start, body), 16));
    if (ADVERTISED_REF.test(stream.toString('latin1', body, start + length))) bytes += length;
    start += length;
  }
  return bytes;
}

function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}
