import { posix } from 'node:path';
import { isLoginInCheckout } from '../agents/foreign/sandbox-home.js';
import { isWithin } from '../base/portable-paths.js';
import { counted, listed } from '../base/text.js';
import { PRIVATE_SETTING } from '../config/remotes.js';
import { resolveCommit } from '../git/commits.js';
import { ForeignCheckout, type Change } from '../git/foreign-checkout.js';
import { listRefs } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import { MEMORY, NAMESPACE } from '../store/layout.js';
import type { StagedCheckout } from './provenance.js';
import type { Sandbox } from './sandbox.js';
import type { StagingFolder } from './staging-folder.js';

interface Pull {
  repository: Repository;
  sandbox: Sandbox;
  staging: StagingFolder;
}

const OBJECT_ID = /^[0-9a-f]{40,64}$/;
const PATHS_NAMED = 10;

export async function hasCommit(repository: Repository, oid: string): Promise<boolean> {
  return OBJECT_ID.test(oid) && (await resolveCommit(repository, oid)) !== undefined;
}

/** Stages the shadow refs and the uncommitted changes of the checkout at `root`, in `folder`. */
export async function stageCheckout(
  pull: Pull,
  root: string,
  folder: string,
): Promise<StagedCheckout> {
  const { repository, sandbox, staging } = pull;
  const staged: StagedCheckout = { path: root, firstCommits: [], private: [] };
  await staging.attempt(`The shadow refs and uncommitted changes of ${root}`, async () => {
    const opened = await sandbox.openCheckout(root);
    try {
      const checkout = new ForeignCheckout(opened.run);
      Object.assign(staged, await checkout.history());
      staged.private = await checkout.setting(PRIVATE_SETTING);
      staged.refs = await staging.attempt(`The shadow refs of ${root}`, () =>
        stageRefs(pull, checkout, root, `${folder}/refs.bundle`),
      );
      const changes = `The uncommitted changes of ${root}`;
      if (opened.whyNoWorkTree === undefined) {
        const path = `${folder}/uncommitted.diff`;
        staged.diff = await staging.attempt(changes, () =>
          stageChanges(pull, checkout, staged, path),
        );
      } else {
        const mount = sandbox.mounts.find(({ path }) => isWithin(path, root));
        if (mount) staging.leave(changes, `they are on this machine already, in ${mount.source}`);
        else staging.lose(changes, opened.whyNoWorkTree);
      }
      if (opened.waiting > 0) {
        const what = `${counted(opened.waiting, 'hook event')} in ${root}`;
        staging.leave(
          what,
          'not yet in a ref; run "backstory flush" there if no transcript has them',
        );
      }
    } finally {
      await opened.close();
    }
  });
  if (staged.head && !(await hasCommit(repository, staged.head))) {
    const what = `The commits of ${root}, up to ${staged.head.slice(0, 12)}`;
    staging.leave(what, 'this repository lacks them; push or fetch them before teardown');
  }
  return staged;
}

async function stageRefs(pull: Pull, checkout: ForeignCheckout, root: string, path: string) {
  const [theirs, ours] = [
    await checkout.refs(NAMESPACE),
    await listRefs(pull.repository, NAMESPACE),
  ];
  // A sandbox that has this very repository mounted has none that differ.
  const refs = [...theirs.keys()].filter((ref) => theirs.get(ref) !== ours.get(ref));
  if (refs.length === 0) return undefined;
  await pull.staging.write(path, () => checkout.bundle(NAMESPACE));
  if (refs.includes(`${NAMESPACE}/${MEMORY}`)) {
    const why = "they are staged, but a sandbox's memory is not trusted, so it is not merged";
    pull.staging.leave(`The learnings and work of ${root}`, why);
  }
  return path;
}

async function stageChanges(
  { sandbox, staging }: Pull,
  checkout: ForeignCheckout,
  { path: root, head }: StagedCheckout,
  path: string,
) {
  // Where a home lies in the checkout, all that agents keep there is untracked.
  const homes = sandbox.homes.filter((home) => isWithin(root, home));
  const isOfHome = (file: string) =>
    homes.some((home) => posix.join(root, file).startsWith(`${home.replace(/\/$/, '')}/.`)) &&
    !/^\.git(?:hub\/|ignore$|attributes$)/.test(file);
  const isWithheld = (change: Change) =>
    isLoginInCheckout(change.path) || (change.isNew && isOfHome(change.path));

  const { patch, withheld, nested } = await checkout.uncommitted(head, isWithheld);
  if (withheld.length > 0) {
    staging.leave(
      `Changes to ${listed(withheld, PATHS_NAMED)} in ${root}`,
      'they may hold credentials',
    );
  }
  if (nested.length > 0) {
    const what = `Any changes in ${listed(nested, PATHS_NAMED)} in ${root}`;
    staging.leave(what, 'a repository within another is not looked into');
  }
  if (!patch) return undefined;
  await staging.write(path, () => patch);
  return path;
}
