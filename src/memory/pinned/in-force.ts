/** Which of the project's learnings act, given the rules that went through the team's review. */
import { BackstoryError } from '../../base/errors.js';
import { defaultBranch, rootFileAt } from '../../config/default-branch.js';
import { commitsTouching } from '../../git/history.js';
import { Repository, type GitConfig } from '../../git/repository.js';
import type { Learning } from '../../store/memory/learning.js';
import { PINNED_FILE, parsePinned, type PinnedRules } from './file.js';

export interface Pinned extends PinnedRules {
  /** Why the file could not be read as it stands. */
  problem?: string;
}

const NONE: Pinned = { rules: [], only: false };
const VERSIONS_TRIED = 10;

export async function pinnedOnDefaultBranch(
  repository: Repository,
  git: GitConfig,
): Promise<Pinned> {
  const branch = await defaultBranch(repository, git);
  return branch ? pinnedAt(repository, branch.commit, branch.name) : NONE;
}

/** A mistake in the file must not lift the rules, so its last readable version stands in. */
export async function pinnedAt(
  repository: Repository,
  commit: string,
  label: string,
): Promise<Pinned> {
  const current = await read(repository, commit, label);
  if (!current.problem) return current;
  const history = await commitsTouching(repository, [commit], `:(top)${PINNED_FILE}`);
  for (const earlier of history.slice(0, VERSIONS_TRIED)) {
    const version = await read(repository, earlier, label);
    if (version.problem) continue;
    return {
      ...version,
      problem: `${current.problem} Until that is corrected, the version before it holds.`,
    };
  }
  return current;
}

async function read(repository: Repository, commit: string, label: string): Promise<Pinned> {
  const text = await rootFileAt(repository, commit, PINNED_FILE);
  if (text === undefined) return NONE;
  try {
    return parsePinned(text, `${PINNED_FILE} on ${label}`);
  } catch (error) {
    if (!(error instanceof BackstoryError)) throw error;
    return { ...NONE, problem: error.message };
  }
}

/** The pinned rules take the place of whatever the refs say of them. */
export function withPinned<Each extends Learning>(
  learnings: readonly Each[],
  { rules }: PinnedRules,
): (Each | Learning)[] {
  const stored = new Map(learnings.filter(isInProject).map((each) => [each.id, each]));
  const pinnedIds = new Set(rules.map(({ id }) => id));
  const pinned = rules.map((rule): Learning => {
    const {
      evidence = [],
      repeats = null,
      createdAt = rule.createdAt,
      updatedAt = rule.updatedAt,
      acceptedAt = null,
    } = stored.get(rule.id) ?? {};
    return { ...rule, evidence, repeats, createdAt, updatedAt, acceptedAt };
  });
  return [...pinned, ...learnings.filter((each) => !isInProject(each) || !pinnedIds.has(each.id))];
}

export type Judged = Pick<Learning, 'id' | 'kind' | 'scope' | 'vouchedBy'>;

/** How a learning reaches an agent: as it is, marked as unreviewed, or not at all. */
export type Reach = 'whole' | 'unreviewed' | 'none';

/** `isOwn` and `isTrusted` are the user's. A review has neither, so that it is the same for everyone. */
export function reachUnder(
  { rules, only }: PinnedRules,
  user?: Record<'isOwn' | 'isTrusted', (learning: Judged) => boolean>,
): (learning: Judged) => Reach {
  const pinned = new Set(rules.map(({ id }) => id));
  return (learning) => {
    if (!isInProject(learning) || pinned.has(learning.id) || user?.isOwn(learning)) return 'whole';
    if (user && !user.isTrusted(learning)) return 'none';
    if (!only) return 'whole';
    return learning.kind === 'rule' ? 'none' : 'unreviewed';
  };
}

/** What is unreviewed stops no call. */
export function acting(
  learnings: readonly Learning[],
  pinned: PinnedRules,
  reachOf = reachUnder(pinned),
): Learning[] {
  return withPinned(learnings, pinned).flatMap((each) => {
    const reach = reachOf(each);
    if (reach === 'unreviewed') return { ...each, guard: null, hold: false, unreviewed: true };
    return reach === 'whole' ? each : [];
  });
}

function isInProject({ scope }: Judged): boolean {
  return scope === 'project';
}
