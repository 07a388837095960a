/** Sessions that started elsewhere and may still be this repository's, in whole or in part. */
import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { freshProgress, observationsOf } from '../../agents/adapter.js';
import { isWithin, normalizePath } from '../../base/portable-paths.js';
import type { Observation } from '../../events/observation.js';
import type { SessionKey } from '../../events/session-key.js';
import { locateCheckout, type CheckoutLocation } from '../../git/locate.js';
import { Repository } from '../../git/repository.js';
import type { PrintedCommit } from '../../shell/commits.js';
import { noteVisited } from '../../store/visited.js';
import { resolveLinks } from '../checkouts.js';
import { EventMaker } from '../event-maker.js';
import { Excursion } from '../excursions/excursion.js';
import { isSetUp, mayLeave, visitorsMaker } from '../excursions/record.js';
import { wasWorktree } from '../former-worktrees.js';
import type { Stranger } from '../past-sessions.js';
import { lastingRules } from '../rules/session-rules.js';
import { isMarkedUnrecorded } from '../rules/unrecorded.js';
import { hasUnseenAhead } from '../rules/unseen-turns.js';
import { UniqueIds } from '../unique-ids.js';
import { Workspace } from '../workspace.js';
import { homeFromTraces } from './recorded-root.js';
import { transcriptSource, type Candidate, type Reading, type SessionSource } from './source.js';

/** A larger transcript is read as records, and not searched as bytes. */
const LARGEST_SEARCHED = 256 * 1024 * 1024;

/** `onTaken` is told the folder of each that turns out to be ours. */
export function visitorCandidates(
  workspace: Workspace,
  strangers: readonly Stranger[],
  onTaken: (cwd: string) => void,
): Candidate[] {
  const { workTree } = workspace.repository;
  const origins = new Map<string, Origin | undefined>();
  return strangers.flatMap((stranger) => {
    const { id, cwd } = stranger.transcript;
    if (!cwd || !workTree) return [];
    const taken = (source: SessionSource | undefined) => {
      if (source) onTaken(cwd);
      return source;
    };
    if (!existsSync(cwd))
      return { id, open: () => inFormerWorktree(workspace, stranger, cwd).then(taken) };
    if (!origins.has(cwd)) origins.set(cwd, originOf(cwd, workTree));
    const origin = origins.get(cwd);
    return origin ? { id, open: () => asVisitor(workspace, stranger, origin) } : [];
  });
}

interface Origin {
  /** Absent for a folder that is in no repository. */
  checkout?: CheckoutLocation;
}

interface Allowed {
  seen: Observation[];
  maker?: EventMaker;
}

/** Undefined unless the folder lies above this repository, or is in another that is set up. */
function originOf(cwd: string, workTree: string): Origin | undefined {
  const checkout = locateCheckout(cwd);
  const isAbove = isWithin(resolveLinks(normalizePath(cwd)), workTree);
  return isAbove || (checkout && isSetUp(checkout.commonDir)) ? { checkout } : undefined;
}

async function inFormerWorktree(workspace: Workspace, stranger: Stranger, cwd: string) {
  const { adapter, transcript } = stranger;
  // A short id alone may be any commit's.
  const isOurs = async ({ sha, subject }: PrintedCommit) =>
    (await workspace.repository.objects.readCommit(`${sha}^{commit}`))?.message.startsWith(
      subject,
    ) === true;
  if (!(await wasWorktree(observationsOf(adapter, transcript), isOurs))) return undefined;
  const observations = adapter.readTranscript(transcript, freshProgress());
  const home = homeFromTraces(workspace, { cwd, observations }, []);
  return transcriptSource(workspace, {
    adapter,
    id: transcript.id,
    transcripts: [transcript],
    ...home,
  });
}

async function asVisitor(workspace: Workspace, stranger: Stranger, { checkout }: Origin) {
  const { adapter, transcript } = stranger;
  const { commonDir, workTree = '' } = workspace.repository;
  const key = { agent: adapter.name, id: transcript.id };
  if (isMarkedUnrecorded(key) || !mayName(stranger, basename(workTree))) return undefined;
  const excursion = new Excursion(
    key,
    checkout?.commonDir ?? '',
    await visitorsMaker(workspace, undefined),
  );
  const ids = new UniqueIds(() => false);
  for (const batch of adapter.readTranscript(transcript, freshProgress()))
    excursion.note(ids.applyTo(batch));
  const all = excursion.byRepository.get(commonDir)?.seen ?? [];
  if (!all.some(({ kind }) => kind === 'edit')) return undefined;

  const allowed: Allowed | undefined = checkout
    ? await asOriginAllows(checkout, key, all, workTree)
    : { seen: all };
  if (!allowed) return undefined;
  const read = async ({ update }: Reading) => {
    const maker = await visitorsMaker(workspace, allowed.maker);
    return update.add(await maker.make(allowed.seen));
  };
  return { key, read };
}

/** What its own repository has not recorded may have been done with capture off, or deleted since. */
async function asOriginAllows(
  checkout: CheckoutLocation,
  key: SessionKey,
  all: Observation[],
  workTree: string,
): Promise<Allowed | undefined> {
  const repository = await Repository.open(checkout.workTree);
  const origin = await Workspace.open(repository);
  try {
    if (hasUnseenAhead(repository, key) || !(await mayLeave(repository, key))) return undefined;
    const stored = await origin.update(key);
    const seen = stored.tip || stored.wasDeleted ? all.filter(({ id }) => stored.has(id)) : all;
    if (seen.length === 0) return undefined;
    noteVisited(repository, key, workTree);
    return {
      seen,
      maker: await origin.eventMaker(checkout.workTree, [], lastingRules(repository, key)),
    };
  } finally {
    origin.close();
    repository.close();
  }
}

/** Most sessions never name this repository's folder, which is much quicker to see than to read them. */
function mayName({ adapter, transcript: { path } }: Stranger, name: string): boolean {
  const isPlain = path.endsWith('.jsonl') && !adapter.isReadWhole && /^[ -~]+$/.test(name);
  return !isPlain || statSync(path).size > LARGEST_SEARCHED || readFileSync(path).includes(name);
}
