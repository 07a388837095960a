/** Files that no person or agent writes line by line. */
import { matchesPath } from '../../base/glob/path-pattern.js';
import type { ChangedFile } from '../../git/diff.js';
import { Repository } from '../../git/repository.js';
import { tryGit } from '../../git/run.js';

const GENERATED_PATH =
  /(?:^|\/)(?:dist|vendor|node_modules|_*generated_*|__snapshots__)\/|[._-](?:min|gen|generated|pb|pb2|pb2_grpc|g|freezed|designer)\.\w+$|\.(?:snap|map|lock|lockb|lockfile|sum|resolved)$|[.-](?:lock|shrinkwrap)\.(?:json|ya?ml|hcl)$/i;
const GENERATED_MARK =
  /@generated|\bdo not edit\b|\b(?:auto-?|automatically )generated\b|\bgenerated (?:by|with|from) /i;
const COMMENT = /^\s*(?:\/[/*]|[#*;]|--|<!--|"\/\/")/;
const OPENING_LINES = 6;
const MARKED_IN_ATTRIBUTES = /^(\S+)\s(?:.*\s)?linguist-generated(?:=true)?(?:\s|$)/gm;

/** `.gitattributes` is read from the base, so that a change cannot excuse itself there. */
export async function generatedTest(repository: Repository, base: string) {
  const { stdout } = await tryGit(repository.directory, [
    'cat-file',
    'blob',
    `${base}:.gitattributes`,
  ]);
  const patterns = [...stdout.matchAll(MARKED_IN_ATTRIBUTES)].map(([, pattern = '']) =>
    pattern.replace(/^\//, ''),
  );
  return ({ path, after }: ChangedFile) =>
    GENERATED_PATH.test(path) ||
    patterns.some((pattern) => matchesPath(pattern, path)) ||
    after.slice(0, OPENING_LINES).some((line) => COMMENT.test(line) && GENERATED_MARK.test(line));
}
