/** What this clone knows of the others who use a remote. */
import { distinct } from '../base/groups.js';
import { identityOf, nameOf } from '../base/identity.js';
import { authorOf } from '../config/config.js';
import { commitsBehind } from '../git/commits.js';
import { Repository, type GitConfig } from '../git/repository.js';
import { Memory } from '../memory/memory.js';
import { IndexTree } from '../store/index/tree.js';
import { IndexUnion } from '../store/index/union.js';
import { MEMORY, NAMESPACE } from '../store/layout.js';
import { isInForce } from '../store/memory/learning.js';
import { operationsOf } from '../store/memory/log.js';
import { effectOf, learningAfter } from '../store/memory/rule-news.js';
import { MemoryTree } from '../store/memory/tree.js';
import { copyNamespace, isCopyOf } from '../store/ref-set.js';
import { currentSnapshot } from '../store/snapshot.js';
import { unlessUnreadable } from '../store/stored-json.js';
import { codeOn } from '../sync/pushed-code.js';

const LATELY_MS = 30 * 24 * 60 * 60_000;
const RECORDS_AT_ONCE = 200;
/** Enough to meet everybody in a large team. */
const RECORDS_READ = 2000;
const BOT = /\[bot\]|^(?:dependabot|renovate|github-actions)\b|[-_ ]bot\b/i;

/** The authors of the newest sessions that were fetched from a remote. */
export async function peopleSharing(repository: Repository, remote: string): Promise<string[]> {
  const { objects } = repository;
  const { copies } = await currentSnapshot(repository);
  const authors = new Set<string>();
  for (const { namespace, index, recent } of copies.filter((copy) =>
    isCopyOf(copy.namespace, remote),
  )) {
    const opening = [recent, index].map((tip) =>
      unlessUnreadable(IndexTree.open(objects, tip, namespace)),
    );
    let read = 0;
    for await (const group of new IndexUnion(distinct(await Promise.all(opening))).records(
      RECORDS_AT_ONCE,
    )) {
      for (const { author } of group) authors.add(author);
      if ((read += group.length) >= RECORDS_READ) break;
    }
  }
  return [...authors];
}

/** The names of those who have lately committed there, and have shared no session. */
export async function silentCommitters(
  repository: Repository,
  git: GitConfig,
  remote: string,
): Promise<string[]> {
  const { tips } = await codeOn(repository, git, remote);
  const commits = await commitsBehind(repository, tips, Date.now() - LATELY_MS);
  const known = [authorOf(git), ...(await peopleSharing(repository, remote))];
  // A host's merges often carry another address, under the same name.
  const marks = (author: string) => [identityOf(author), nameOf(author).toLowerCase()];
  const accounted = new Set(known.flatMap(marks));
  const names: string[] = [];
  for (const { author } of commits) {
    if (BOT.test(author) || marks(author).some((mark) => accounted.has(mark))) continue;
    names.push(nameOf(author));
    for (const mark of marks(author)) accounted.add(mark);
  }
  return names.sort();
}

/** The learnings in force that this user has made or changed, and that a remote lacks as they are. */
export async function unsharedLearnings({ learnings }: Memory, remote: string): Promise<number> {
  const { repository, project } = learnings.context;
  const open = async (namespace: string) => {
    const tip = await repository.objects.resolve(`${namespace}/${MEMORY}`);
    return (
      (await unlessUnreadable(MemoryTree.open(repository.objects, tip))) ??
      MemoryTree.empty(repository.objects)
    );
  };
  const [own, copy] = [await open(NAMESPACE), await open(copyNamespace(remote))];
  const changed = new Set(await own.idsChanged(copy));
  let count = 0;
  for (const learning of await learnings.inTier('project')) {
    if (!changed.has(learning.id) || !isInForce(learning) || !project.isVouchedByUser(learning))
      continue;
    // What an agent proposed, and its evidence, may stay here for good.
    const there = await copy.log(learning.id);
    if (effectOf(learningAfter(there, operationsOf(there))) !== effectOf(learning)) count++;
  }
  return count;
}
