import { ProgramMissing } from '../base/child-output.js';
import { BackstoryError, messageOf } from '../base/errors.js';
import type { PullTarget } from '../config/schema.js';
import type { Repository } from '../git/repository.js';
import { listContainers, openContainer } from './docker.js';
import { openFolder } from './folder.js';
import type { ListedSandbox, Sandbox } from './sandbox.js';
import { listSbx, openSbx } from './sbx.js';

export interface SandboxList {
  sandboxes: ListedSandbox[];
  /** Engines that gave no list, and why. */
  unavailable: { kind: string; installed: boolean; problem: string }[];
}

/** So that it is neither an option nor a path to the engine. */
const NAME = /^\w[\w.+-]*$/;

export async function listSandboxes(): Promise<SandboxList> {
  const found: SandboxList = { sandboxes: [], unavailable: [] };
  for (const [kind, list] of Object.entries({ docker: listContainers, sbx: listSbx })) {
    try {
      found.sandboxes.push(...(await list()));
    } catch (error) {
      const installed = !(error instanceof ProgramMissing);
      found.unavailable.push({ kind, installed, problem: messageOf(error) });
    }
  }
  return found;
}

export async function openSandbox(
  { kind, name }: PullTarget,
  repository: Repository,
): Promise<Sandbox> {
  if (kind === 'dir') return openFolder(name, repository);
  if (!NAME.test(name)) throw new BackstoryError(`"${name}" cannot be the name of a sandbox.`);
  return kind === 'docker' ? openContainer(name) : openSbx(name);
}
