import { counted, listed } from '../../base/text.js';
import { checkoutState } from '../../git/checkout-state.js';
import { fail, ok, warn, type Diagnostic } from '../runner.js';
import type { Inspection } from './inspection.js';

const PATHS_NAMED = 3;

export async function checkGit({ files }: Inspection): Promise<Diagnostic[]> {
  const { branch, hasCommit, behind, changed, conflicted, unfinished } = await checkoutState(
    files.root,
  );
  const findings: Diagnostic[] = [];
  if (conflicted.length > 0) {
    findings.push(
      fail(
        `Unresolved conflicts: ${listed(conflicted, PATHS_NAMED)}.`,
        'Resolve them, and git add each.',
      ),
    );
  }
  if (unfinished === 'bisect')
    findings.push(fail('A bisect is under way.', 'Run: git bisect reset'));
  else if (unfinished) {
    findings.push(
      fail(`A ${unfinished} is under way.`, `Run: git ${unfinished} --continue, or --abort`),
    );
  } else if (branch === undefined) {
    findings.push(
      warn('HEAD is detached, so new commits are on no branch.', 'Run: git switch -c <name>'),
    );
  }
  if (!hasCommit) findings.push(warn('There is no commit to go back to.', 'Make a first commit.'));
  if (changed.length > 0) {
    findings.push(
      warn(
        `${counted(changed.length, 'uncommitted change')}: ${listed(changed, PATHS_NAMED)}.`,
        "Commit or stash them, so that they do not mix with the agent's.",
      ),
    );
  }
  if (behind > 0) {
    findings.push(
      warn(`The branch is ${counted(behind, 'commit')} behind its upstream.`, 'Run: git pull'),
    );
  }
  return findings.length > 0 ? findings : [ok(`On ${branch ?? ''}, with nothing uncommitted.`)];
}
