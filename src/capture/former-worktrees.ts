/** Knows a worktree that is gone by the time its session is recorded. */
import { posix } from 'node:path';
import { distinct } from '../base/groups.js';
import { normalizePath } from '../base/portable-paths.js';
import type { CommandObservation, Observation } from '../events/observation.js';
import { commitsInOutput, type PrintedCommit } from '../shell/commits.js';
import { parseCommand } from '../shell/parse.js';
import { isRooted } from '../shell/paths.js';
import { type Checkouts } from './checkouts.js';

/** Where agents and people keep them inside a checkout, as in `.claude/worktrees/calm-otter`. */
const USUAL_PLACE = /^.*\/(?:\.[\w-]+\/worktrees|\.worktrees)\/[^/]+/;
const FLAGS_WITH_VALUE = ['-b', '-B', '--reason'];

/** Tells `checkouts` of those that the observations show, before any path is located. */
export function noteWorktrees(observations: readonly Observation[], checkouts: Checkouts): void {
  for (const seen of observations) {
    const cwd = 'cwd' in seen ? seen.cwd : undefined;
    const file = 'file' in seen ? seen.file : undefined;
    for (const path of distinct([cwd, file]).filter((each) => each.includes('worktrees'))) {
      const [root] = USUAL_PLACE.exec(normalizePath(path)) ?? [];
      if (root && checkouts.locate(root, cwd)) checkouts.addIfGone(root, cwd);
    }
    if (seen.kind === 'command' && !seen.errored && seen.command.includes('worktree')) {
      for (const path of worktreesAdded(seen, checkouts)) checkouts.addIfGone(path, cwd);
    }
  }
}

function worktreesAdded({ command, cwd }: CommandObservation, checkouts: Checkouts): string[] {
  return parseCommand(command).flatMap(({ program, args, words, directory, remote }) => {
    const isAdding = program === 'git' && args[0] === 'worktree' && args[1] === 'add';
    if (!isAdding || remote || directory === undefined || !checkouts.holds(directory, cwd))
      return [];
    const place = words.find(
      ({ value }, position) =>
        position > 1 &&
        !value.startsWith('-') &&
        !FLAGS_WITH_VALUE.includes(args[position - 1] ?? ''),
    );
    if (!place?.literal) return [];
    return isRooted(place.value) ? place.value : posix.join(directory, place.value);
  });
}

/** A folder outside the repository was one of its worktrees if a commit that was made there is ours. */
export async function wasWorktree(
  observations: Iterable<Observation>,
  isOurs: (commit: PrintedCommit) => Promise<boolean>,
): Promise<boolean> {
  for (const seen of observations) {
    if (seen.kind !== 'command' || !/\bgit\b.*\bcommit\b/.test(seen.command)) continue;
    // After a `cd` or with `-C`, it may have been made here from anywhere.
    if (parseCommand(seen).some(({ directory }) => directory !== '')) continue;
    for (const commit of commitsInOutput(seen.output)) if (await isOurs(commit)) return true;
  }
  return false;
}
