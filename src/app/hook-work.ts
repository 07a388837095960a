/** What a hook cannot answer from its table. It runs at a session's start, and after memory changed. */
import { setTimeout as sleep } from 'node:timers/promises';
import { syncedRemotes } from '../config/remotes.js';
import { readHead } from '../git/history.js';
import { Repository } from '../git/repository.js';
import type { RecallTable } from '../memory/recall/table.js';
import { nameOf } from '../model/identity.js';
import type { SessionKey } from '../model/session-key.js';
import { reviewNotes } from '../model/summary/review-notes.js';
import { abbreviated, listed, oneLine } from '../model/text.js';
import { NAMESPACE } from '../store/layout.js';
import { isCopyOf } from '../store/ref-set.js';
import { Backstory, openBackstory } from './backstory.js';
import { recordFilter } from './filters.js';
import { Memory } from './memory.js';

export interface Section {
  title: string;
  lines: string[];
}

/** An agent waits for its hooks. */
const OPENING_DEADLINE_MS = 3000;
const BRANCH_REMEMBERED_FOR = '30 days';
const SESSIONS_CONSIDERED = 5;
const LINE_LENGTH = 160;

export async function buildRecallTable(workTree: string): Promise<RecallTable> {
  return (await Memory.open(new Backstory(await Repository.open(workTree)))).table();
}

/** Open work, and where this branch was left. Whatever is not ready in time is left out. */
export async function openingSections(workTree: string, session: SessionKey): Promise<Section[]> {
  const sections: Section[] = [];
  const gather = async () => {
    const backstory = await openBackstory(workTree, { agent: { agent: session.agent, session } });
    const memory = await Memory.open(backstory);
    const { branch } = await readHead(workTree);
    sections.push({ title: 'Open work:', lines: await memory.ledger.openLines(branch) });
    if (branch) sections.push(...(await whereBranchWasLeft(backstory, memory, branch, session)));
  };
  await Promise.race([
    gather().catch(() => undefined),
    sleep(OPENING_DEADLINE_MS, undefined, { ref: false }),
  ]);
  return [...sections];
}

/** Facts from the last session's summary, and none of the agent's own words. */
async function whereBranchWasLeft(
  backstory: Backstory,
  memory: Memory,
  branch: string,
  current: SessionKey,
) {
  const { context } = memory.learnings;
  const trusted = syncedRemotes(context.git).filter((remote) => remote.trusted);
  const catalog = await backstory.heldCatalog();
  const filter = { branch, since: BRANCH_REMEMBERED_FOR, recent: SESSIONS_CONSIDERED };
  const recent = await catalog.query(await recordFilter(filter));

  for (const record of recent.sort((a, b) => (a.end < b.end ? 1 : -1))) {
    const namespace = (await catalog.supply.refOf(record))?.split('/', 3).join('/') ?? '';
    const isTrusted =
      namespace.startsWith(`${NAMESPACE}/`) ||
      trusted.some(({ name }) => isCopyOf(namespace, name));
    if (record.id === current.id || !isTrusted || !context.trustsSession(record)) continue;
    const summary = await (await catalog.supply.open(record)).summary();
    const lines = [
      `Session ${abbreviated(record.id)} by ${nameOf(record.author)}, ${record.end.slice(0, 10)}: ${record.intent}`,
      ...(record.files.length > 0 ? [`It changed ${listed(record.files, 4)}.`] : []),
      ...reviewNotes(summary)
        .slice(0, 1)
        .map(({ text }) => text),
    ];
    return [
      {
        title: `Where ${oneLine(branch, 60)} was left:`,
        lines: lines.map((line) => oneLine(line, LINE_LENGTH)),
      },
    ];
  }
  return [];
}
