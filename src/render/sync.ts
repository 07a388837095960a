import { counted, printable } from '../base/text.js';
import type { SyncReport } from '../sync/sync-remotes.js';
import type { SyncResult } from '../sync/sync.js';
import { indented } from './layout.js';
import { ruleNewsLines } from './rule-news.js';

const REFS_NAMED = 10;

const WHY_SKIPPED = {
  invalid: 'holds no valid Backstory data. To replace it with ours: backstory sync --repair',
  newer: 'is in a newer format. Upgrade Backstory.',
};

export function syncLines({ remotes, paused }: SyncReport): string[] {
  const pauses = paused.map((why) => `${why} To go on, run backstory share again.`);
  return [...remotes.flatMap(remoteLines), ...pauses];
}

/** Refs that were refused for one reason are named together. */
export function refusalLines(refused: SyncResult['refused']): string[] {
  const reasons = new Set(refused.map(({ reason }) => reason));
  return [...reasons].flatMap((reason) => {
    const refs = refused.filter((each) => each.reason === reason).map(({ ref }) => ref);
    const more = refs.length > REFS_NAMED ? ` and ${refs.length - REFS_NAMED} more` : '';
    const words = printable(reason)
      .split('\n')
      .map((line) => `  > ${line}`);
    return [`Refused ${refs.slice(0, REFS_NAMED).join(', ')}${more}:`, ...words];
  });
}

export function blockedLines(blocked: SyncResult['blocked']): string[] {
  if (!blocked) return [];
  return [
    `What this clone has for ${blocked.join(', ')} was not pushed: it cannot read the remote's.`,
  ];
}

export function formerUrlLines(remote: string, url: string): string[] {
  const word = /^[\w@%+=:,./-]+$/.test(url) ? url : `'${url.replaceAll("'", "'\\''")}'`;
  return [
    `What came from ${url} stays in this clone, and is not pushed to ${remote}.`,
    `If your team has moved from there: backstory share ${remote} --move-from ${word}`,
  ];
}

function remoteLines(result: SyncResult): string[] {
  const { remote, problem, refused, wayOut, skipped, blocked, withheld } = result;
  const moved = movements(result);
  if (problem && moved.length === 0) return [`${problem}. The work waits for the next sync.`];

  const verb = result.dryRun ? 'would have ' : '';
  const nothing = refused.length > 0 || blocked ? 'nothing moved' : 'up to date';
  const details = [
    ...ruleNewsLines(result.rules ?? []),
    ...refusalLines(refused),
    ...(wayOut ? [wayOut] : []),
    ...skipped.map(({ ref, reason }) => `Skipped ${ref}, which ${WHY_SKIPPED[reason]}`),
    ...blockedLines(blocked),
    ...(problem ? [`${problem}. The rest waits for the next sync.`] : []),
  ];
  if (result.keptFrom !== undefined) details.push(...formerUrlLines(remote, result.keptFrom));
  if (!result.sharing) {
    details.push(
      `Your sessions and learnings stay here. To publish them: backstory share ${remote}`,
    );
  } else if (withheld > 0) {
    details.push(
      `Withheld ${counted(withheld, 'session')}: private, from before consent, or with no pushed code.`,
    );
  }
  return [
    `${remote}: ${moved.length > 0 ? verb + moved.join(', ') : nothing}.`,
    ...indented(details),
  ];
}

function movements(result: SyncResult): string[] {
  const sessions = (['fetched', 'pushed', 'restored', 'deleted', 'folded'] as const)
    .filter((verb) => result[verb].length > 0)
    .map((verb) => `${verb} ${counted(result[verb].length, 'session')}`);
  const tombstones = (['fetched', 'pushed'] as const)
    .filter((verb) => result.tombstones[verb] > 0)
    .map((verb) => `${verb} ${counted(result.tombstones[verb], 'deletion')}`);
  const memory = (['fetched', 'pushed'] as const).flatMap((verb) => {
    const learnings = result.memory[verb].filter((id) => id.startsWith('L')).length;
    const work = result.memory[verb].length - learnings;
    return [
      ...(learnings > 0 ? [`${verb} ${counted(learnings, 'learning')}`] : []),
      ...(work > 0 ? [`${verb} ${counted(work, 'piece of work', 'pieces of work')}`] : []),
    ];
  });
  return [...sessions, ...memory, ...tombstones];
}

/** For a sync that only fetched, before anything is said of sharing. */
export function fetchedLines({ remotes }: SyncReport): string[] {
  return remotes.flatMap((result) => {
    if (result.problem) return `${result.problem}.`;
    const moved = movements(result).join(', ') || 'nothing new to fetch';
    return [`${result.remote}: ${moved}.`, ...indented(ruleNewsLines(result.rules ?? []))];
  });
}
