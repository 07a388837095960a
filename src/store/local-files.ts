/** Every file that Backstory keeps outside git's objects. The tests fail on one that is not here. */

/** What `clean`, `purge` and a teammate's tombstones do to a file. */
export type Deletion =
  /** It holds no words of a session or of the memory. */
  | 'kept'
  /** It is derived, and goes as a whole. */
  | 'dropped'
  /** Whose words it holds cannot be told, so any purge takes it. */
  | 'dropped by a purge'
  /** It loses what belongs to the deleted sessions. */
  | 'pruned';

export interface LocalFile {
  holds: string;
  /**
   * `build`: what another build wrote counts as absent. `stable`: every release reads it, so fields
   * are only ever added. `none`: no later run reads it.
   */
  version: 'build' | 'stable' | 'none';
  deletion: Deletion;
}

function file<const Kind extends Deletion>(
  version: LocalFile['version'],
  deletion: Kind,
  holds: string,
) {
  return { version, deletion, holds };
}

/** In `backstory/` in the git directory. A name that ends in `/` is a folder. */
export const CLONE_FILES = {
  'spool/': file('stable', 'pruned', 'Hook payloads that are not yet in a ref, unredacted'),
  'session-rules/': file(
    'stable',
    'pruned',
    'The patterns and fingerprints that a session redacts',
  ),
  'rejected/': file('stable', 'dropped by a purge', 'The last 100 unusable payloads, redacted'),
  'answers/': file('stable', 'pruned', 'What `ask` answered'),
  'weekly/': file('stable', 'pruned', 'What `weekly` saved'),
  'report.html': file('none', 'dropped', 'The last `report`'),
  'LEARNING.md': file('none', 'dropped by a purge', 'A learning that is open in your editor'),
  'export-folders.json': file('stable', 'pruned', 'Where `export --logs` has written'),
  'staging-folders.json': file('stable', 'pruned', 'Where `pull` has staged'),
  'recorded-here': file('stable', 'kept', 'The ids of the sessions and operations made here'),
  'cleaned-starts': file('stable', 'kept', 'When each cleaned session began, for consent'),
  'lesson-codes': file('stable', 'kept', 'The codes that keep or drop a lesson, with its id'),
  distilled: file('stable', 'kept', 'The ids of the moments that `learn distill` has read'),
  visited: file('stable', 'kept', 'The other repositories that each session changed'),
  'init.json': file('stable', 'kept', 'The empty files and settings that `init` found'),
  'personal-setup': file('stable', 'kept', "Which entries of your agents' own settings act here"),
  'git-locks/': file('stable', 'kept', 'Which locks a running git of ours may hold'),
  pushing: file('none', 'kept', 'The process id of the `git push` that is being watched'),
  'write.lock': file('stable', 'kept', 'Who is writing'),
  'sync.lock': file('stable', 'kept', 'Who is syncing'),
  'cache/sessions/': file('build', 'pruned', 'The running summary of a session, and read offsets'),
  'cache/search/': file('build', 'dropped', 'The full-text index, and embeddings'),
  'cache/judged/': file('build', 'dropped', "Today's intent, type and risk of older sessions"),
  'cache/drafts': file('build', 'dropped', 'The learnings that sessions propose'),
  'cache/mistakes': file('build', 'dropped', 'What went wrong in each of the newest sessions'),
  'cache/subjects/': file('build', 'dropped', 'What the newest sessions were asked, for hooks'),
  'cache/openings': file('stable', 'dropped', 'Checksums of the lines that sessions began with'),
  'cache/assist/': file('build', 'dropped', 'What a model has answered'),
  'cache/replies': file('build', 'dropped', 'Token counts'),
  'cache/memory': file('build', 'dropped by a purge', 'Learnings and work'),
  'cache/recall/': file('build', 'dropped by a purge', 'The table that hooks recall from'),
  'cache/rules/': file('build', 'dropped by a purge', "A checkout's privacy rules, for hooks"),
  'cache/learning-usage': file('build', 'kept', 'How often each learning was needed'),
  'cache/command-rules': file('build', 'kept', 'The `commands` settings'),
  'cache/prices': file('build', 'kept', 'The prices of the models in use'),
  'cache/snapshot': file('build', 'kept', 'The refs as last seen'),
  'cache/indexed-refs': file('build', 'kept', 'What the index was checked against'),
  'cache/folded-at': file('build', 'kept', 'When folding was last considered'),
  'cache/git-config-files': file('stable', 'kept', 'The files that git reads its settings from'),
  'cache/objects': file('stable', 'kept', 'Which packs are ours, and when they were merged'),
  'cache/told/': file('stable', 'kept', 'The ids of the learnings that each context was given'),
  'cache/claims/': file('stable', 'kept', 'Which hook took each recent event, by a checksum'),
  'cache/nudged/': file('stable', 'kept', 'The sessions whose last prompt may be a correction'),
  'cache/tool-times/': file(
    'stable',
    'dropped by a purge',
    'When tools ran, and which paths were uncommitted',
  ),
  'cache/run-by-agent': file('stable', 'kept', "When an agent's shell lately ran Backstory"),
  'cache/sync/': file('stable', 'kept', 'The outcome of the last sync with each remote'),
  'cache/waiting-code/': file('build', 'kept', 'The ids of the sessions whose code is not pushed'),
  'cache/tidied': file('stable', 'kept', 'Which of our tombstones these files have followed'),
  'cache/tidied-copies': file('stable', 'kept', "The same for each remote's"),
} satisfies Record<string, LocalFile>;

/** In `BACKSTORY_HOME`. */
export const HOME_FILES = {
  'config.yml': file('stable', 'kept', 'Your settings'),
  'bin/': file('stable', 'kept', 'How hooks find the program and Node; always in `~/.backstory`'),
  'init.json': file('stable', 'kept', "The empty files that `init` found in your agents' settings"),
  'repositories/': file('stable', 'kept', 'The paths that `--global` looks at'),
  'memory.git/': file('stable', 'kept', 'Your global learnings, which `purge` removes by their id'),
  'unrecorded/': file('stable', 'kept', 'The ids of the sessions that last ran with capture off'),
  'pulled/': file('stable', 'pruned', 'What `pull` staged, unredacted'),
  'weekly/': file('stable', 'pruned', 'What `weekly --global` saved'),
  'report.html': file('none', 'dropped', 'The last `report --global`'),
  'embeddings/': file('stable', 'kept', 'The model that `embeddings install` compiled'),
  'prices.json': file('stable', 'kept', 'What `cost --update-prices` downloaded'),
  'cache/code/': file('build', 'kept', "The program's compiled code"),
} satisfies Record<string, LocalFile>;

/** The names whose files a deletion prunes. Each needs code that knows how. */
export type Pruned<Files extends Record<string, LocalFile>> = {
  [Name in keyof Files]: Files[Name]['deletion'] extends 'pruned' ? Name : never;
}[keyof Files];

export function namesWith(files: Record<string, LocalFile>, deletion: Deletion): string[] {
  return Object.keys(files).filter((name) => files[name]?.deletion === deletion);
}
