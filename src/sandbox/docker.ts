import { posix } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { ProgramFailed } from '../base/child-output.js';
import { distinct } from '../base/groups.js';
import { asArray, asObject, asString, parseJson, type JsonObject } from '../base/json.js';
import { splitOutput } from '../git/run.js';
import { runEngine } from './engine-program.js';
import type { ListedSandbox, Sandbox, SandboxFile } from './sandbox.js';
import { SandboxShell } from './shell.js';
import { stoppedContainer } from './stopped-container.js';
import { filesInTar } from './tar-files.js';

const NO_SUCH_PATH = /Could not find the file|No such container:path|no such file or directory/i;
const FIRST_PERSON_UID = 1000;
const NOBODY_UID = 65534;

export async function listContainers(): Promise<ListedSandbox[]> {
  const listing = await text(runEngine('docker', ['ps', '--all', '--format', '{{json .}}']));
  return splitOutput(listing).flatMap((line) => {
    const { Names, State, Image } = asObject(parseJson(line));
    const [name] = asString(Names)?.split(',') ?? [];
    if (name === undefined) return [];
    const [state = '', runs = ''] = [State, Image].map(asString);
    return { kind: 'docker', name, state, runs, workspaces: [] };
  });
}

/** `docker cp` also reads a container that has stopped, and needs no program in it. */
export async function openContainer(name: string): Promise<Sandbox> {
  const inspected = await text(runEngine('docker', ['container', 'inspect', name]));
  const container = asObject(asArray(parseJson(inspected))[0]);
  const [config, state] = [asObject(container.Config), asObject(container.State)];
  const isRunning = state.Running === true && state.Paused !== true;
  const homes = await homesIn(name, config);
  const common = {
    // Never the environment, which holds keys.
    details: {
      id: asString(container.Id),
      image: asString(config.Image),
      state: asString(state.Status),
    },
    homes,
    mounts: asArray(container.Mounts)
      .map(asObject)
      .filter(({ Type }) => Type === 'bind')
      .map(({ Source, Destination }) => ({ path: String(Destination), source: String(Source) })),
    files: (home: string, folder: string) => copyOut(name, posix.join(home, folder)),
  };
  const start = asString(config.WorkingDir) ?? '/';
  if (!isRunning)
    return { ...common, ...stoppedContainer((path) => copyOut(name, path), start, homes) };

  const shell = new SandboxShell('docker', name);
  return {
    ...common,
    checkouts: (directories) => shell.checkouts(directories),
    openCheckout: (root) => shell.openCheckout(root),
    exports: (exporter, checkouts) => shell.exports(exporter, checkouts),
  };
}

async function* copyOut(name: string, path: string): AsyncGenerator<SandboxFile> {
  try {
    yield* filesInTar(runEngine('docker', ['cp', `${name}:${path}`, '-']));
  } catch (error) {
    if (!(error instanceof ProgramFailed && NO_SUCH_PATH.test(error.stderr))) throw error;
  }
}

/** An agent may have run as any of the container's users. */
async function homesIn(name: string, config: JsonObject): Promise<string[]> {
  let accounts = '';
  for await (const { open } of copyOut(name, '/etc/passwd')) {
    if (open) accounts = await text(Readable.from(open()));
  }
  const [user] = asString(config.User)?.split(':') ?? [];
  const ofAccounts = splitOutput(accounts).flatMap((line) => {
    const [login, , uid, , , home] = line.split(':');
    const isPerson = Number(uid) >= FIRST_PERSON_UID && Number(uid) < NOBODY_UID;
    return isPerson || login === user || uid === user ? [home] : [];
  });
  const stated = asArray(config.Env).map((entry) => /^HOME=(.+)$/.exec(String(entry))?.[1]);
  return distinct([...stated, ...ofAccounts, '/root']).filter((home) => home.startsWith('/'));
}
