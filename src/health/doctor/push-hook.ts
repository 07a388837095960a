import { defaultRemoteName, gitRemoteNames, isOn } from '../../config/remotes.js';
import type { GitConfig, Repository } from '../../git/repository.js';
import { prePushRunningUs } from '../../sync/push-hook/by-hand.js';
import { hasFirstHook, leftOfFirstHook, LFS_SETTING } from '../../sync/push-hook/first-release.js';
import { isSwitchedOff, keepPushHook, type HookSetup } from '../../sync/push-hook/install.js';
import { ok, warn, type Diagnostic } from '../runner.js';

/** Mends what it can first. `sharedWith` names a remote that has consent, if there is one. */
export async function pushHookFindings(repository: Repository, sharedWith: string | undefined) {
  const hadFirstHook = hasFirstHook(repository);
  const setup = await keepPushHook(repository);
  const git = await repository.config();
  const findings: Diagnostic[] = [];
  if (hadFirstHook) {
    findings.push(
      ok("Took Backstory's old pre-push hook out, and put back what was there before."),
    );
  } else if (setup?.action === 'installed') {
    findings.push(ok(`git push carried no sessions. It does again, through ${setup.path}.`));
  }
  if (sharedWith !== undefined) findings.push(...missingHook(repository, git, setup, sharedWith));
  const left = leftOfFirstHook(repository);
  if (left) findings.push(warn(...left));
  if (isOn(git.get(LFS_SETTING.toLowerCase()))) findings.push(missingLfsObjects(git));
  return findings;
}

function missingHook(
  repository: Repository,
  git: GitConfig,
  setup: HookSetup | undefined,
  remote: string,
): Diagnostic[] {
  if (isSwitchedOff(git))
    return [ok('hook.backstory.enabled is off, so git push carries no sessions.')];
  if (setup ? setup.action !== 'manual' : prePushRunningUs(repository, git)) return [];
  const message = 'No hook runs Backstory, so git push carries no sessions.';
  const share = `backstory share ${remote}`;
  return [
    warn(message, setup ? `For the line to add to your own hook: ${share}` : `Run: ${share}`),
  ];
}

function missingLfsObjects(git: GitConfig): Diagnostic {
  const remote = defaultRemoteName(git) ?? '<remote>';
  const others =
    gitRemoteNames(git).length > 1 ? ' Do the same for any other remote that you push to.' : '';
  return warn(
    `Git LFS objects may be missing from ${remote}: Backstory's old pre-push hook kept LFS from uploading them.${others}`,
    `Run: git lfs push --all ${remote} && git config --unset ${LFS_SETTING}`,
  );
}
