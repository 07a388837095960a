import { ITEM_ID } from '../../analysis/drafts/item-id.js';
import { distinct, mapInGroups } from '../../base/groups.js';
import { objectsEverUnder } from '../../git/history.js';
import type { Repository } from '../../git/repository.js';
import type { RefSet } from '../ref-set.js';

const FILES_AT_ONCE = 1000;

/** The items with an operation that fits, anywhere in the history of these refs' memories. */
export async function itemsEverHolding(
  repository: Repository,
  sets: readonly RefSet[],
  fits: (json: string) => boolean,
) {
  const files = await objectsEverUnder(
    repository,
    distinct(sets.map(({ memory }) => memory)),
    'items',
  );
  const operations = files.filter(({ path }) => path.endsWith('.json'));
  const ids = await mapInGroups(FILES_AT_ONCE, operations, async ({ oid, path }) => {
    const id = path.split('/')[2] ?? '';
    return ITEM_ID.test(id) && fits((await repository.objects.readBlob(oid))?.toString() ?? '')
      ? id
      : undefined;
  });
  return distinct(ids).sort();
}
