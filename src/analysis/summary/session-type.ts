import type { Change } from './changes.js';
import { branchInWords, planTitle, tellingSubjects, type Clues } from './clues.js';
import { SESSION_TYPES, type FileCategory, type SessionType } from './schema.js';
import { DOC_COMMENTS, typeDeclared, typesMentioned } from './type-cues.js';

/** What was asked, planned and committed count alike; a branch often outlives one session. */
const STRONG = 3;
const WEAK = 1;
const FEATURE_DISCOUNT = 0.6;
/** Once work has begun, most prompts correct it, whatever kind of work it is. */
const STEERING_DISCOUNT = 0.5;
const COMMITS_READ = 10;

/** The kinds of work that are defined by the files they change. */
const TYPE_OF_CATEGORY: Partial<Record<FileCategory, SessionType>> = {
  test: 'test',
  infra: 'devops',
  deps: 'upgrade',
  config: 'config',
  docs: 'docs',
};

/** When no source changed, the files give the type, unless the words give one of these. */
const PURPOSES_OVER_FILES: Partial<Record<SessionType, SessionType[]>> = {
  docs: ['debug'],
  test: ['perf', 'style'],
  devops: ['security', 'upgrade'],
  upgrade: ['security', 'config'],
  config: ['security', 'upgrade', 'perf', 'bugfix', 'devops'],
};

/** Work that can be done by reading and by running commands. */
const NEEDS_NO_EDIT: SessionType[] = [
  'debug',
  'upgrade',
  'security',
  'perf',
  'test',
  'devops',
  'style',
];

interface Vote {
  type: SessionType;
  weight: number;
}

/** The words vote, and the files that changed decide which types are possible. */
export function sessionType(clues: Clues): SessionType {
  const { changes, subjects } = clues;
  const votes = wordVotes(clues);
  if (changes.length === 0 && subjects.length === 0) return typeWithoutChanges(votes);

  if (DOC_COMMENTS.test(clues.requests[0]?.prose ?? '')) return 'docs';
  const byFiles = typeOfFiles(changes);
  if (byFiles !== undefined) {
    // Later words mostly name the files at hand, so the opening request has a say of its own.
    const purposes = [winner(votes), votes[0]?.type];
    return purposes.find((type) => type && PURPOSES_OVER_FILES[byFiles]?.includes(type)) ?? byFiles;
  }

  const possible = votes
    // An investigation that ends in a change to the code is a fix.
    .map((vote): Vote => (vote.type === 'debug' ? { ...vote, type: 'bugfix' } : vote))
    .filter(({ type }) => isBorneOut(type, changes));
  return winner([...possible, ...shapeVotes(changes)]) ?? 'unknown';
}

function wordVotes({ requests, plan, subjects, branch, changes, bareCommand }: Clues): Vote[] {
  const firstEdit = changes.map(({ first }) => first.at).sort()[0] ?? '';
  const said = requests.filter(
    ({ prose, problem }) => problem !== undefined || typesMentioned(prose).length > 0,
  );
  const trigger = said.findLast(({ at }) => at <= firstEdit);
  const followsPlan = plan !== undefined && said.every(({ at }) => plan.at <= at);
  const commits = tellingSubjects(subjects).slice(0, COMMITS_READ);
  return [
    ...said.flatMap((request, index) => {
      const rank = index + (followsPlan ? 2 : 1);
      const steers = changes.length > 0 && request.at > firstEdit;
      const weight =
        request === trigger ? STRONG : (STRONG / rank) * (steers ? STEERING_DISCOUNT : 1);
      return textVotes(request.problem ? `${request.prose} error` : request.prose, weight);
    }),
    ...textVotes((plan && planTitle(plan.text)) ?? '', followsPlan ? STRONG * 2 : STRONG),
    ...commits.flatMap((subject, index) => textVotes(subject, STRONG / (index + 1))),
    ...textVotes(typeDeclared(branch ?? '') ? (branch ?? '') : (branchInWords(branch) ?? ''), WEAK),
    ...textVotes(bareCommand?.replace(/\W/g, ' ') ?? '', WEAK),
  ];
}

/** Each further type that a text mentions counts half as much as the one before. */
function textVotes(text: string, weight: number): Vote[] {
  const declared = typeDeclared(text);
  if (declared !== undefined) return [{ type: declared, weight: weight * 1.5 }];
  return typesMentioned(text).map((type, rank) => {
    // Every kind of work adds something, so the words for a feature prove the least.
    const discount = type === 'feature' ? FEATURE_DISCOUNT : 1;
    return { type, weight: (weight * discount) / 2 ** rank };
  });
}

function typeWithoutChanges(votes: readonly Vote[]): SessionType {
  const type = winner(votes);
  if (type === 'bugfix') return 'debug';
  return type !== undefined && NEEDS_NO_EDIT.includes(type) ? type : 'unknown';
}

/** The type of a session that changed no source, by the category with the most changed lines. */
function typeOfFiles(changes: readonly Change[]): SessionType | undefined {
  if (changes.some(({ category }) => category === 'source' || category === 'migration'))
    return undefined;
  const votes = changes.flatMap((change) => {
    const type = TYPE_OF_CATEGORY[change.category];
    return type === undefined ? [] : [{ type, weight: linesOf([change]) }];
  });
  // Docs accompany every kind of work.
  return winner(votes.filter(({ type }) => type !== 'docs')) ?? winner(votes);
}

/** "Add tests" or "configure" makes a session of that type only if such files are the bulk of it. */
function isBorneOut(type: SessionType, changes: readonly Change[]): boolean {
  if (!['test', 'docs', 'devops', 'config'].includes(type) || changes.length === 0) return true;
  const own = changes.filter(({ category }) => TYPE_OF_CATEGORY[category] === type);
  return linesOf(own) > linesOf(changes) / 2;
}

/** New files and growth suggest a feature, and its absence a refactoring. */
function shapeVotes(changes: readonly Change[]): Vote[] {
  const code = changes.filter(({ category }) => category === 'source' || category === 'migration');
  if (code.length === 0) return [];
  const growth = code.reduce((sum, { added, removed }) => sum + added - removed, 0);
  const hasNewFile = code.some(({ first, last }) => first.created && !last.deleted);
  if (growth === 0 && code.length === 1) return [];
  if (growth <= 0) return [{ type: 'refactor', weight: WEAK }];
  return [{ type: 'feature', weight: hasNewFile ? WEAK : WEAK / 4 }];
}

/** A file counts for something even when its line counts are unknown. */
function linesOf(changes: readonly Change[]): number {
  return changes.reduce((sum, { added, removed }) => sum + Math.max(1, added + removed), 0);
}

function weightOf(votes: readonly Vote[], type: SessionType): number {
  return votes.reduce((sum, vote) => sum + (vote.type === type ? vote.weight : 0), 0);
}

function winner(votes: readonly Vote[]): SessionType | undefined {
  let best: Vote | undefined;
  for (const type of SESSION_TYPES) {
    const weight = weightOf(votes, type);
    if (weight > (best?.weight ?? 0)) best = { type, weight };
  }
  return best?.type;
}
