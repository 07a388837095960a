/** A query walks the index month by month. Over the network, the months are asked for at once. */
import { distinct } from '../base/groups.js';
import { baseName } from '../base/text.js';
import { LazyObjects } from '../git/http/lazy-objects.js';
import type { RecordFilter } from '../store/catalog.js';
import { BY_PATH, mirrorOf, RECORDS, WIDE } from '../store/index/paths.js';
import { IndexTree } from '../store/index/tree.js';

export async function prefetchIndex(
  objects: LazyObjects,
  index: IndexTree,
  filter: RecordFilter,
): Promise<void> {
  const { file, limit, since = '', until = '~' } = filter;
  const isWanted = (month: string) => month >= since.slice(0, 7) && month <= until.slice(0, 7);
  const months = [...(await index.tree.list(BY_PATH)).values()].filter(({ name }) =>
    isWanted(name),
  );
  if (file?.base) {
    const folders = months.flatMap(({ name }) =>
      [mirrorOf(file.base), WIDE].map((folder) => `${BY_PATH}/${name}/${folder}`),
    );
    const markers = (await Promise.all(folders.map((folder) => index.files(folder)))).flat();
    const newest = distinct(markers.map(({ path }) => baseName(path)))
      .sort()
      .reverse();
    await Promise.all(newest.slice(0, limit).map((entry) => index.recordOfEntry(entry)));
    return;
  }

  const records: string[] = [];
  for (const year of (await index.tree.list(RECORDS)).keys()) {
    for (const { name, oid } of (await index.tree.list(`${RECORDS}/${year}`)).values()) {
      if (isWanted(`${year}-${name}`)) records.push(oid);
    }
  }
  await objects.fetchWhole([...records, ...(file ? months.map(({ oid }) => oid) : [])]);
}
