import { posix } from 'node:path';
import { text } from 'node:stream/consumers';
import { BackstoryError } from '../base/errors.js';
import { asArray, asObject, asString, parseJson } from '../base/json.js';
import { runEngine } from './engine-program.js';
import type { ListedSandbox, Sandbox } from './sandbox.js';
import { SandboxShell } from './shell.js';

/** The listing's fields are not documented, and its versions have them with and without a wrapper. */
export async function listSbx(): Promise<ListedSandbox[]> {
  const printed = await text(runEngine('sbx', ['ls', '--json']));
  const listing = parseJson(printed.slice(Math.max(0, printed.search(/^[[{]/m))));
  if (listing === undefined) throw new BackstoryError('"sbx ls --json" printed no JSON.');
  const rows = Array.isArray(listing) ? listing : asArray(asObject(listing).sandboxes);
  return rows.map(asObject).flatMap((row) => {
    const [name, state = '', runs = ''] = [row.name, row.status, row.agent].map(asString);
    const workspaces = asArray(row.workspaces).map((path) => String(path).replace(/:r[ow]$/, ''));
    return name === undefined ? [] : { kind: 'sbx', name, state, runs, workspaces };
  });
}

/** `sbx exec` starts a sandbox that has stopped. */
export async function openSbx(name: string): Promise<Sandbox> {
  const listed = (await listSbx()).find((each) => each.name === name);
  if (!listed) throw new BackstoryError(`sbx has no sandbox named "${name}".`);
  const shell = new SandboxShell('sbx', name);
  return {
    details: { agent: listed.runs, state: listed.state },
    homes: await shell.home(),
    // A workspace has the same path inside, whether it is mounted or cloned.
    mounts: listed.workspaces.map((path) => ({ path, source: path })),
    files: (home, folder) => shell.files(posix.join(home, folder)),
    checkouts: (directories) => shell.checkouts([...listed.workspaces, ...directories]),
    openCheckout: (root) => shell.openCheckout(root),
    exports: (exporter, checkouts) => shell.exports(exporter, checkouts),
  };
}
