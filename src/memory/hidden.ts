import { Repository } from '../git/repository.js';
import type { Hides } from '../store/catalog.js';
import type { Fields } from '../store/memory/fields.js';
import { privacyTest } from '../sync/hidden-from-agent.js';

type Sourced = Pick<Fields, 'evidence'> & { acceptedAt?: string | null };

/** What came from a hidden session is hidden with it, until a person has accepted it. */
export async function withoutHidden<Item extends Sourced>(
  items: readonly Item[],
  hides: Hides | undefined,
): Promise<Item[]> {
  if (!hides) return [...items];
  const verdicts = items.map(async (item) => !item.acceptedAt && citesHidden(item, hides));
  const isHidden = await Promise.all(verdicts);
  return items.filter((_, position) => !isHidden[position]);
}

export async function citesHidden({ evidence = [] }: Sourced, hides: Hides): Promise<boolean> {
  const verdicts = evidence.map(({ agent, session }) => hides({ agent, id: session }));
  return (await Promise.all(verdicts)).includes(true);
}

export async function citesPrivate(
  repository: Repository,
  evidence: Fields['evidence'],
): Promise<boolean> {
  const isPrivate = await privacyTest(repository);
  return isPrivate !== undefined && citesHidden({ evidence }, isPrivate);
}
