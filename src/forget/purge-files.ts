/** The part of `purge --matching` that looks outside the refs. */
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { filesIn } from '../agents/jsonl/files.js';
import { unlessMissing } from '../base/private-files.js';
import { backstoryHome } from '../config/environment.js';
import type { Repository } from '../git/repository.js';
import { stagedPulls, stagingFolders } from '../sandbox/staged-copies.js';
import { matcherFor } from '../store/find-text.js';
import type { CLONE_FILES } from '../store/local-files.js';

/** These may hold the text although no session does: a question, or a secret before its redaction. */
const SEARCHED: (keyof typeof CLONE_FILES)[] = [
  'answers/',
  'rejected/',
  'weekly/',
  'cache/assist/',
];

/** `removable` go with the purge. `kept` hold the user's own code, which is theirs to edit. */
export async function filesHolding(repository: Repository, text: string) {
  const holdsAsJson = matcherFor(text);
  const holds = (path: string) => {
    const content = unlessMissing(() => statSync(path).isFile() && readFileSync(path, 'utf8'));
    return content && (content.includes(text) || holdsAsJson(content));
  };
  const folders = [
    ...SEARCHED.map((name) => repository.privatePath(name)),
    join(backstoryHome(), 'weekly'),
  ];
  const removable = folders.flatMap((folder) => filesIn(folder, '', Infinity));
  const kept: string[] = [];
  for (const { folder, provenance } of (await stagingFolders(repository)).flatMap(stagedPulls)) {
    const { transcripts, checkouts } = provenance;
    removable.push(
      ...transcripts.flatMap((each) => filesIn(join(folder, each.folder), '', Infinity)),
    );
    kept.push(...checkouts.flatMap(({ diff }) => (diff ? join(folder, diff) : [])));
  }
  return { removable: removable.filter(holds), kept: kept.filter(holds) };
}
