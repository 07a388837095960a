/** Where a session has left its edits, so that what is done to it here can follow them. */
import { asObject, asString, parseJson } from '../base/json.js';
import { appendLines, readIfPresent } from '../base/private-files.js';
import { type SessionKey, sessionSlug } from '../events/session-key.js';
import { locateCheckout } from '../git/locate.js';
import { Repository } from '../git/repository.js';

export function noteVisited(repository: Repository, key: SessionKey, workTree: string): void {
  const slug = sessionSlug(key);
  if (visitedBy(repository, [slug]).some((each) => each.workTree === workTree)) return;
  appendLines(repository.privatePath('visited'), [JSON.stringify({ slug, workTree })]);
}

/** Only the repositories that are still there. */
export function visitedBy(repository: Repository, slugs: readonly string[]) {
  const lines = readIfPresent(repository.privatePath('visited'))?.split('\n') ?? [];
  return lines.flatMap((line) => {
    const fields = asObject(parseJson(line));
    const [slug = '', workTree = ''] = [asString(fields.slug), asString(fields.workTree)];
    return slugs.includes(slug) && locateCheckout(workTree)?.workTree === workTree
      ? { slug, workTree }
      : [];
  });
}
