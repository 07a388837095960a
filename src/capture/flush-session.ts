import { existsSync, rmSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { freshProgress, type AgentAdapter, type Transcript } from '../agents/adapter.js';
import { adapterNamed } from '../agents/registry.js';
import { distinct } from '../base/groups.js';
import { unlessMissing } from '../base/private-files.js';
import type { Observation } from '../events/observation.js';
import type { SessionEvent } from '../events/schema.js';
import { sessionSlug } from '../events/session-key.js';
import { WITHHELD } from '../events/withheld.js';
import { commitUpdates } from '../store/commit-updates.js';
import type { SessionRecord } from '../store/index/record.js';
import { wordsOf } from '../store/known-events.js';
import { CommandEffects } from './effects/effects.js';
import { journalOf } from './effects/journal.js';
import { Excursion } from './excursions/excursion.js';
import { commandsThatRanUs, observationsIn } from './own-run-commands.js';
import { PrivateTurns } from './private-turns.js';
import { BATCH_BYTES, readTranscript } from './read-transcript.js';
import { NotedRules } from './rules/noted-rules.js';
import { isUnknownNow, lastingRules, saveLastingRules } from './rules/session-rules.js';
import { hasUnseenAhead, inheritanceOf, unseenThrough } from './rules/unseen-turns.js';
import { setAside } from './set-aside.js';
import { readSpoolRecord, stampOf, type BadRecord, type SpoolRecord } from './spool-record.js';
import type { SpoolEntry, SpoolHeader } from './spool.js';
import type { Selection } from './spooled-turns.js';
import { UniqueIds } from './unique-ids.js';
import type { Workspace } from './workspace.js';

const PAYLOADS_AT_ONCE = 64;
const LATE_WRITE = { patienceMs: 2000, pollMs: 25 };

interface SpooledSession {
  first: SpoolHeader;
  adapter: AgentAdapter;
  headers: ReadonlyMap<SpoolEntry, SpoolHeader>;
  transcript: Transcript | undefined;
  isNew: boolean;
}

/** Records one session's spooled events, and returns its new record if anything was new. */
export async function flushSession(
  workspace: Workspace,
  selection: Selection,
  excursions: Excursion[],
): Promise<SessionRecord | undefined> {
  const { repository } = workspace;
  const headers = new Map<SpoolEntry, SpoolHeader>();
  const notes = new NotedRules();
  for (const entry of selection.entries) {
    const record = readSpoolRecord(entry);
    if (record && 'problem' in record) await setAsideRedacted(workspace, record);
    if (!record || 'problem' in record) continue;
    notes.add(record.header);
    headers.set(entry, { ...record.header, rules: undefined });
  }
  const [first] = headers.values();
  if (!first) return undefined;

  const adapter = adapterNamed(first.agent);
  const key = { agent: first.agent, id: first.id };
  const update = await workspace.update(key);
  if (adapter.writesLate) await waitForTranscript(headers);
  const transcript = hasUnseenAhead(repository, key, selection.entries)
    ? undefined
    : transcriptOf([...headers.values()], selection);
  const session = { first, adapter, headers, transcript, isNew: update.tip === undefined };
  const rules = await rulesFor(workspace, session, notes);
  const maker = await workspace.eventMaker(
    first.workTree,
    aliasesOf(workspace, [...headers.values()]),
    rules,
  );
  let record: SessionRecord | undefined;
  const commit = async () => {
    record = (await commitUpdates(repository, [update]))[0] ?? record;
  };

  const excursion = new Excursion(key, repository.commonDir, maker);
  const sift = (fresh: Observation[]) => excursion.note(fresh);
  // Such a transcript's times may differ from one reading to the next.
  const ids = new UniqueIds(
    (id) => update.has(id),
    transcript && adapter.isReadWhole ? {} : update.occasions,
  );
  const progress = freshProgress(update.cursors);
  const privateTurns = new PrivateTurns(update.withheldSince);
  const reading = { adapter, progress, maker, update, commit, ids, sift, privateTurns };
  const fromTranscript = transcript ? await readTranscript({ ...reading, transcript }) : 0;
  // It was resumed with capture off meanwhile, so what has been read may hold that turn.
  if (transcript && hasUnseenAhead(repository, key, selection.entries)) {
    return flushSession(workspace, selection, excursions);
  }
  if (progress.oversized > 0) {
    workspace.warnings.add(`A line in the transcript of ${first.id} is too large, and is skipped.`);
  }

  // The transcript is the source. Payloads add the tool calls and the prompt that it still lacks.
  let uncommittedBytes = 0;
  for (const group of inGroups([...headers.keys()])) {
    const observed = group.map((spooled) => {
      const seen = observe(adapter, spooled, transcript !== undefined);
      return { spooled, seen: first.transcriptPath ? seen : ids.applyTo(seen) };
    });
    const all = observed.flatMap(({ seen }) => seen);
    maker.learnSecrets(all);
    privateTurns.note(all);
    const made = observed.map(async ({ spooled, seen }) => {
      const fresh = seen.filter(({ id }) => !update.has(id));
      const events = await maker.make(sift(privateTurns.veil(fresh)));
      const isAhead = fromTranscript === 0 || spooled.entry === selection.openPrompt;
      return isAhead ? events : events.filter(hasSharedId);
    });
    update.add((await Promise.all(made)).flat());
    uncommittedBytes += group.reduce((sum, { bytes }) => sum + bytes, 0);
    if (uncommittedBytes < BATCH_BYTES) continue;
    await commit();
    uncommittedBytes = 0;
  }

  await commit();
  if (excursion.byRepository.size > 0) excursions.push(excursion);
  const isOver = selection.entries.at(-1)?.phase === 'stop';
  saveLastingRules(repository, key, {
    ...rules,
    secrets: distinct([...rules.secrets, ...maker.options.unseenSecrets.fingerprints]),
    openTurn: isOver ? undefined : rules.openTurn,
  });
  for (const { path } of headers.keys()) rmSync(path, { force: true });
  // Last, because the cache knows too few earlier turns to recognise a long spool a second time.
  update.cursors = progress.cursors;
  update.saveCache();
  return record;
}

/** What its hooks noted, joined with what earlier flushes and a fork's parent left. */
async function rulesFor(workspace: Workspace, session: SpooledSession, notes: NotedRules) {
  const { repository } = workspace;
  const { first, adapter, headers, transcript, isNew } = session;
  const { config } = await workspace.policy(workspace.present(first.workTree));
  notes.unseenThrough = unseenThrough(adapter, transcript, headers);
  const parent =
    transcript && isNew ? await inheritanceOf(repository, adapter, transcript) : undefined;
  const earlier = distinct([lastingRules(repository, first), ...(parent?.rules ?? [])]);
  const rules = await notes.resolve(earlier, config.redact.patterns);
  if (isUnknownNow(rules)) {
    workspace.warnings.add(
      `Some events of ${first.id} are stored without their content, since the privacy settings that applied to them cannot be known.`,
    );
  }
  const entries = [...headers.keys()];
  const ranUs = await commandsThatRanUs(repository, adapter, { entries, transcript });
  return { ...rules, inherited: parent?.events, ranUs, effects: effectsOf(workspace, session) };
}

function effectsOf({ repository }: Workspace, { first, adapter, headers }: SpooledSession) {
  const { workTree } = first;
  const commands = [...headers.keys()].flatMap((entry) =>
    observationsIn(adapter, entry).flatMap((seen) =>
      seen.kind === 'command'
        ? { id: seen.id, at: seen.at, ms: seen.ms, command: seen.command }
        : [],
    ),
  );
  const journal = journalOf({ commonDir: repository.commonDir, workTree }, sessionSlug(first));
  return new CommandEffects(repository, workTree, journal, commands);
}

async function setAsideRedacted(workspace: Workspace, record: BadRecord): Promise<void> {
  const { repository } = workspace;
  const notes = new NotedRules();
  // Such a payload has no session, and the first release noted no branch for it.
  if (record.header?.rules !== undefined) notes.add(record.header);
  const rules = await notes.resolve([], []);
  const maker = await workspace.eventMaker(repository.workTree, [], rules);
  setAside(repository, record, isUnknownNow(rules) ? () => WITHHELD : maker.options.redact);
}

/** Until it has been written to since the last hook fired, or that is too long ago. */
async function waitForTranscript(headers: ReadonlyMap<SpoolEntry, SpoolHeader>): Promise<void> {
  const [entry, header] = [...headers].at(-1) ?? [];
  const path = header?.transcriptPath;
  if (!entry || !path) return;
  const isBehind = () => (unlessMissing(() => statSync(path).mtimeMs) ?? 0) < entry.time;
  while (isBehind() && Math.abs(Date.now() - entry.time) < LATE_WRITE.patienceMs) {
    await sleep(LATE_WRITE.pollMs);
  }
}

function hasSharedId(event: SessionEvent): boolean {
  return wordsOf(event) === undefined;
}

/** Payloads are read a second time here, a few at once, because together they can be huge. */
function* inGroups(entries: readonly SpoolEntry[]): Generator<SpoolRecord[]> {
  let group: SpoolRecord[] = [];
  let bytes = 0;
  for (const entry of entries) {
    const record = readSpoolRecord(entry);
    if (!record || 'problem' in record) continue;
    group.push(record);
    bytes += record.bytes;
    if (group.length < PAYLOADS_AT_ONCE && bytes < BATCH_BYTES) continue;
    yield group;
    group = [];
    bytes = 0;
  }
  yield group;
}

function observe(adapter: AgentAdapter, record: SpoolRecord, hasTranscript: boolean) {
  const { header, payload } = record;
  const stamp = stampOf(record, hasTranscript);
  const seen: Observation[] = adapter.readPayload(payload, stamp);
  const head = { id: stamp.id, at: stamp.at, kind: 'head', hook: true } as const;
  if (header.reminder) {
    const { standing, ...reminder } = header.reminder;
    const opening = { ...head, id: `${head.id}:start`, kind: 'memory', trigger: 'start' } as const;
    if (standing) seen.push({ ...opening, items: standing });
    seen.push({ ...head, kind: 'memory', ...reminder });
  }
  if (header.sha) seen.push({ ...head, sha: header.sha });
  const lacksBranch = !hasTranscript || adapter.omitsBranch === true || header.followsUnseen;
  if (header.branch && lacksBranch) seen.push({ ...head, branch: header.branch });
  return seen;
}

function transcriptOf(headers: SpoolHeader[], selection: Selection): Transcript | undefined {
  const paths = new Set(headers.map(({ transcriptPath }) => transcriptPath).reverse());
  const path = [...paths].find((each) => each && unlessMissing(() => statSync(each))?.isFile());
  const id = headers[0]?.id;
  if (!path || !id) return undefined;

  const { openPrompt, entries } = selection;
  const leftForLater = openPrompt && !entries.includes(openPrompt) && readSpoolRecord(openPrompt);
  const upTo =
    leftForLater && !('problem' in leftForLater) ? leftForLater.header.transcriptSize : undefined;
  return { id, path, upTo, isBesideHooks: true };
}

/** An agent in a container reports paths that exist only there, and a worktree may be gone by now. */
function aliasesOf(workspace: Workspace, headers: readonly SpoolHeader[]): string[] {
  const cwd = headers[0]?.cwd;
  const isForeign = cwd && !existsSync(cwd) && !workspace.workTreeAround(cwd);
  const removed = distinct(headers.map(({ workTree }) => workTree)).filter(
    (each) => !existsSync(each),
  );
  return isForeign && removed.length === 0 ? [cwd] : removed;
}
