import { join, posix } from 'node:path';
import {
  EXPORTERS,
  mayHoldCredentials,
  SESSION_FOLDERS,
  UNPARSED_FOLDERS,
} from '../agents/foreign/sandbox-home.js';
import { ADAPTERS } from '../agents/registry.js';
import { distinct } from '../base/groups.js';
import { transcriptsIn } from '../capture/past-sessions.js';
import type { PullTarget } from '../config/schema.js';
import type { Repository } from '../git/repository.js';
import { openSandbox } from './engines.js';
import { PROVENANCE_FORMAT, type Provenance, type StagedCheckout } from './provenance.js';
import type { Sandbox } from './sandbox.js';
import { stageCheckout } from './stage-checkout.js';
import { rememberStagingFolder } from './staged-copies.js';
import { StagingFolder } from './staging-folder.js';

/** Copies a sandbox's work to a new folder. It throws only if the sandbox cannot be reached. */
export async function stage(repository: Repository, target: PullTarget, stagingDir: string) {
  const sandbox = await openSandbox(target, repository);
  const time = new Date();
  rememberStagingFolder(repository, stagingDir);
  const staging = new StagingFolder(stagingDir, target, time);

  const transcripts: Provenance['transcripts'] = [];
  for (const home of sandbox.homes) {
    const folder = numbered('home', transcripts.length);
    const before = staging.files.length;
    for (const sessions of SESSION_FOLDERS)
      await stageFolder(sandbox, staging, { home, sessions, folder });
    if (staging.files.length > before) transcripts.push({ folder, from: home });
  }

  const directories = transcripts.flatMap(({ folder }) =>
    directoriesIn(join(staging.path, folder)),
  );
  const finding = async () => sandbox.checkouts(distinct(directories));
  const roots = (await staging.attempt('Its checkouts', finding)) ?? [];
  const checkouts: StagedCheckout[] = [];
  for (const [position, root] of roots.entries()) {
    const folder = numbered('checkout', position);
    checkouts.push(await stageCheckout({ repository, sandbox, staging }, root, folder));
  }
  if (roots.length === 0)
    staging.leave('Shadow refs and uncommitted changes', 'no checkout was found');
  transcripts.push(...(await stageExports(sandbox, staging, roots)));
  if (transcripts.length === 0)
    staging.leave('Transcripts', `none were found in ${sandbox.homes.join(', ')}`);

  const { details, mounts } = sandbox;
  const { files, gaps } = staging;
  const provenance: Provenance = {
    format: PROVENANCE_FORMAT,
    kind: target.kind,
    name: target.name,
    pulledAt: time.toISOString(),
    ...{ details, mounts, transcripts, checkouts, files, gaps },
  };
  staging.finish(provenance);
  await staging.dropSuperseded(provenance);
  return { folder: staging.path, provenance };
}

/** Stages the folder `sessions` of a home in our `folder`. */
async function stageFolder(
  sandbox: Sandbox,
  staging: StagingFolder,
  { home, sessions, folder }: { home: string; sessions: string; folder: string },
): Promise<void> {
  const source = posix.join(home, sessions);
  const isUnparsed = UNPARSED_FOLDERS.includes(sessions);
  // Apart from the others, so that no adapter takes them for its own.
  const target = `${isUnparsed ? `unparsed-${folder}` : folder}/${sessions}`;
  const before = staging.files.length;
  await staging.attempt(source, async () => {
    for await (const { path, open, modified } of sandbox.files(home, sessions)) {
      const what = posix.join(source, path);
      if (path === '') staging.lose(what, 'it is behind a link, and links are not followed');
      else if (!open) staging.leave(what, 'it is a link or a special file');
      else if (mayHoldCredentials(sessions, path)) staging.leave(what, 'it may hold credentials');
      else await staging.attempt(what, () => staging.write(`${target}/${path}`, open, modified));
    }
  });
  if (isUnparsed && staging.files.length > before) {
    staging.leave(source, 'it is staged, but its format is unknown, so it is not imported');
  }
}

async function stageExports(sandbox: Sandbox, staging: StagingFolder, roots: readonly string[]) {
  const staged: Provenance['transcripts'] = [];
  for (const exporter of EXPORTERS) {
    const before = staging.files.length;
    await staging.attempt(`The sessions of ${exporter.agent}`, async () => {
      for await (const { path, open } of sandbox.exports(exporter, roots)) {
        if (!open) continue;
        const name = `${exporter.agent}/${path}`;
        await staging.attempt(name, () => staging.write(name, open));
      }
    });
    if (staging.files.length > before)
      staged.push({ folder: exporter.agent, from: exporter.folder });
  }
  return staged;
}

/** Where the sessions of a staged home ran. */
function directoriesIn(home: string): (string | undefined)[] {
  return ADAPTERS.flatMap((adapter) => transcriptsIn(home, adapter, [])).map(({ cwd }) => cwd);
}

function numbered(name: string, position: number): string {
  return position === 0 ? name : `${name}-${position + 1}`;
}
