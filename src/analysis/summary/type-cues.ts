import type { SessionType } from './schema.js';
import { anyOf } from './word-lists.js';

/** Cues that name the subject of the work, and so say more than "add" or "fix" beside them. */
const SUBJECTS = cues({
  security: String.raw`security vulnerab\w+ cve-\d+ xss csrf ssrf (?:sql|command|shell)\sinjection
    path\straversal harden\w* exploit\w* insecure`,
  perf: String.raw`perf performance slow(?:er|ly|ness)? faster speed\s?up speed\s\w+\sup latency
    optimi[sz]\w+ throughput n\+1 (?:tak(?:es?|ing)|took)\s(?:\w+\s)?(?:so|too)\slong memory\susage`,
  upgrade: String.raw`bump\w* upgrad(?:e|ing) downgrade dependabot renovate
    update\s(?:\w+\s){0,2}(?:dependencies|deps|packages) update\s\S+\sto\s(?:v?\d+|latest)`,
  style: String.raw`reformat\w* formatting prettier gofmt rustfmt whitespace indentation
    (?:es)?lint(?:er|ing)?\s(?:errors?|warnings?|issues?) fix\s(?:the\s)?lint\w*`,
  refactor: String.raw`refactor\w* restructur\w+ reorgani[sz]\w+ dedup\w* dead\scode`,
});

/** "The new cache" and "the export feature" exist already, so they ask for none. */
const NOT_EXISTING = String.raw`(?<!\b(?:the|this|that|our)\s(?:\w{1,30}\s){0,2})`;

const ACTIONS = cues({
  bugfix: String.raw`(?:hot|bug)?fix(?:e[sd]|ing)? bugs? crash\w* broken? breaks regression repair
    resolve wrong(?:ly)? incorrect\w* fail(?:s|ed|ing|ures?)? errors? \w*exception panics? hangs?
    leaks? flaky problems? conflicts? prevent (?:does|do|is|did)(?:n'?t|\snot)\swork\w* not\sworking issues?\s(?:with|in)`,
  feature: String.raw`implement(?:ing)? build\san? introduce support allow ${NOT_EXISTING}feature enable expose
    (?:add(?:s|ing)?|create|${NOT_EXISTING}new)(?!\s(?:\S+\s){0,3}(?:tests?|docs?|comments?)\b(?<!and\s\w+))
    want (?:would|i'd)\slike show display`,
  refactor: String.raw`renam\w+ extract simplif\w+ clean\s?up tidy consolidat\w+ move split
    inline unify replace remove rewrite convert unused duplicat\w+ complexity readab\w+ standardi[sz]\w+`,
  debug: String.raw`why debug\w* investigat\w+ diagnos\w+ troubleshoot\w* root\scause figure\sout`,
  test: String.raw`tests? specs coverage e2e`,
  docs: String.raw`docs? document(?:ation)? readme changelog typos?`,
  devops: String.raw`ci deploy\w* docker\w* kubernetes k8s terraform helm github\sactions?`,
  config: String.raw`config(?:ure|uration)? settings gitignore tsconfig`,
});

/** Conventional-commit types, which branch names borrow. */
const PREFIXES = cues({
  bugfix: '(?:hot|bug)?fix bug',
  feature: 'feat feature',
  refactor: 'refactor',
  test: 'tests?',
  docs: 'docs?',
  devops: 'ci ops infra',
  upgrade: 'deps deps-dev dependabot renovate',
  config: 'config',
  style: 'style',
  security: 'security',
  perf: 'perf',
});

/** Documentation that is written inside source files. */
export const DOC_COMMENTS =
  /^(?:please |can you )?(?:document (?:the|all|every)|(?:add|write|update|improve|fix) (?:the |missing )*(?:docstrings?|jsdoc|javadoc|doc comments?))\b/i;

function cues(words: Partial<Record<SessionType, string>>): [SessionType, RegExp][] {
  return Object.entries(words).map(([type, patterns]) => [
    type as SessionType,
    // A word inside a path, flag or identifier is a name, not a statement.
    new RegExp(String.raw`(?<![\w/.-])${anyOf(patterns)}(?![\w/]|\.\w)`, 'i'),
  ]);
}

/** The types that a text speaks of, the most telling first: subjects, then by position. */
export function typesMentioned(text: string): SessionType[] {
  const inOrder = (list: [SessionType, RegExp][]) =>
    list
      .map(([type, cue]) => ({ type, position: text.search(cue) }))
      .filter(({ position }) => position !== -1)
      .sort((a, b) => a.position - b.position)
      .map(({ type }) => type);
  return [...new Set([...inOrder(SUBJECTS), ...inOrder(ACTIONS)])];
}

/** The type that `fix(auth): …`, `chore(deps): …` or `fix/login` declares. */
export function typeDeclared(text: string): SessionType | undefined {
  const [, label = '', scope = ''] = /^(\w+)(?:\(([^)]*)\))?!?[:/]/.exec(text) ?? [];
  const declared = /^(?:chore|build)$/.test(label) ? scope : label;
  return PREFIXES.find(([, cue]) => cue.test(declared))?.[0];
}
