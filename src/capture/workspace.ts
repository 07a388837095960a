import { existsSync } from 'node:fs';
import { distinct } from '../base/groups.js';
import { identityOf } from '../base/identity.js';
import { isWithin, normalizePath } from '../base/portable-paths.js';
import { authorOf, loadConfig, type Config } from '../config/config.js';
import type { SessionKey } from '../events/session-key.js';
import { FormerIgnoreChecker, IgnoreChecker, type IgnoreRules } from '../git/ignore.js';
import type { GitConfig, Repository } from '../git/repository.js';
import { createRedactor, type Redact } from '../redact/redactor.js';
import type { Finder } from '../redact/spans.js';
import { inFoldedText } from '../redact/terms.js';
import type { CommandRules } from '../shell/kinds/rules.js';
import { commandRules } from '../store/command-rules.js';
import { SessionBases } from '../store/session-bases.js';
import { SessionUpdate } from '../store/session-update.js';
import { Checkouts, resolveLinks, type Located, type Root } from './checkouts.js';
import { CommitFinder } from './commit-finder.js';
import type { LiveFacts } from './context.js';
import { EventMaker } from './event-maker.js';
import { FingerprintSearch, secretFingerprints, termFingerprints } from './rules/fingerprints.js';
import { knownSecrets } from './rules/secret-values.js';
import type { SessionRules } from './rules/session-rules.js';

/** Today's rules in one checkout. */
interface Policy {
  config: Config;
  secrets: string[];
  redact: Redact;
}

/** What one flush or import needs to know of the repository's checkouts, found out once. */
export class Workspace {
  readonly author: string;
  readonly warnings = new Set<string>();
  private readonly policies = new Map<string | undefined, Promise<Policy>>();
  private readonly makers = new Map<string, EventMaker>();
  private readonly ignoreCheckers = new Map<string, IgnoreChecker>();
  private readonly formerCheckers = new Map<IgnoreRules, FormerIgnoreChecker>();
  private readonly commits: CommitFinder;
  private rules: Promise<CommandRules | undefined> | undefined;

  private constructor(
    readonly repository: Repository,
    private readonly gitConfig: GitConfig,
    readonly workTrees: readonly string[],
    private readonly bases: SessionBases,
  ) {
    this.author = authorOf(gitConfig);
    this.commits = new CommitFinder(repository);
  }

  static async open(repository: Repository): Promise<Workspace> {
    const found = await Promise.all([
      repository.config(),
      repository.workTrees(),
      SessionBases.load(repository),
    ]);
    return new Workspace(repository, ...found);
  }

  /** With another `author`, a new session is theirs, and is neither shared nor cleaned as ours. */
  async update(key: SessionKey, author = this.author): Promise<SessionUpdate> {
    const rules = await (this.rules ??= commandRules(this.repository));
    const update = await SessionUpdate.open(this.bases, key, author, rules ?? {});
    update.isOwn = identityOf(author) === identityOf(this.author);
    return update;
  }

  /** The checkout that holds a directory, or held it before either was removed. */
  workTreeAround(directory: string): string | undefined {
    const real = resolveLinks(normalizePath(directory));
    return this.workTrees
      .filter((workTree) => isWithin(normalizePath(workTree), real))
      .sort((a, b) => b.length - a.length)[0];
  }

  /** For a session in `workTree`. `aliases` are other names that its paths have for the root. */
  async eventMaker(
    workTree: string | undefined,
    aliases: readonly string[],
    noted?: SessionRules & LiveFacts,
  ): Promise<EventMaker> {
    const name = JSON.stringify([workTree, aliases]);
    const existing = noted ? undefined : this.makers.get(name);
    if (existing) return existing;

    const home = this.present(workTree);
    const roots: Root[] = [
      ...this.workTrees.map((path) => ({ path, workTree: this.present(path) })),
      ...[workTree ?? [], aliases].flat().map((path) => ({ path, workTree: home })),
    ];
    const maker = new EventMaker({
      ...(await this.strictest(home, noted)),
      unknownThrough: noted?.unknownThrough,
      inherited: noted?.inherited,
      ranUs: noted?.ranUs,
      effects: noted?.effects,
      checkouts: new Checkouts(roots, home),
      commits: this.commits,
      isIgnored: (file) => this.isIgnored(file, noted?.ignores ?? []),
    });
    if (!noted) this.makers.set(name, maker);
    return maker;
  }

  policy(workTree: string | undefined): Promise<Policy> {
    let policy = this.policies.get(workTree);
    if (!policy) {
      policy = this.loadPolicy(workTree);
      this.policies.set(workTree, policy);
    }
    return policy;
  }

  close(): void {
    for (const checker of [...this.ignoreCheckers.values(), ...this.formerCheckers.values()])
      checker.close();
  }

  /** A worktree that was removed is stood in for by one that is still there. */
  present(workTree: string | undefined): string | undefined {
    return [workTree, ...this.workTrees].find((path) => path !== undefined && existsSync(path));
  }

  private async loadPolicy(workTree: string | undefined): Promise<Policy> {
    const [config, secrets] = await Promise.all([
      loadConfig(workTree, this.gitConfig),
      knownSecrets(workTree),
    ]);
    for (const warning of config.warnings) this.warnings.add(warning);
    return { config, secrets, redact: await createRedactor({ ...config.redact, secrets }) };
  }

  /** Today's rules, with whatever the noted ones ask for beyond them. */
  private async strictest(workTree: string | undefined, noted: SessionRules | undefined) {
    const { config, secrets } = await this.policy(workTree);
    const { terms, patterns } = config.redact;
    const beyond = (wanted: readonly string[] = [], fingerprintToday: () => string[]) => {
      const known = new Set(wanted.length > 0 ? fingerprintToday() : []);
      return wanted.filter((each) => !known.has(each));
    };
    const goneSecrets = beyond(noted?.secrets, () => secretFingerprints(secrets));
    const goneTerms = beyond(noted?.terms, () => termFingerprints(terms));
    const unseenSecrets = new FingerprintSearch('secret', goneSecrets);
    const unseenTerms = new FingerprintSearch('term', goneTerms);
    const finders: Finder[] = [(text) => unseenSecrets.find(text)];
    if (goneTerms.length > 0) finders.push(inFoldedText((text) => unseenTerms.find(text)));

    const allPatterns = distinct([...patterns, ...(noted?.patterns ?? [])]);
    return {
      config: {
        ...config,
        capture: noted?.isSummary ? 'summary' : config.capture,
      } satisfies Config,
      redact: await createRedactor({ terms, patterns: allPatterns, secrets, finders }),
      unseenSecrets,
    };
  }

  private async isIgnored({ path, workTree }: Located, noted: readonly IgnoreRules[]) {
    // With no checkout left there are no rules to ask, and the safe answer is yes.
    if (workTree === undefined) return true;
    const checker = this.ignoreCheckers.get(workTree) ?? new IgnoreChecker(workTree);
    this.ignoreCheckers.set(workTree, checker);
    const [today, ...earlier] = await Promise.all([
      checker.isIgnored(path),
      ...noted.map((rules) => this.formerChecker(rules).matchesPattern(path)),
    ]);
    return today || (earlier.includes(true) && !(await checker.isTrackedDespitePattern(path)));
  }

  private formerChecker(rules: IgnoreRules): FormerIgnoreChecker {
    const ignoresCase = this.gitConfig.get('core.ignorecase')?.at(-1);
    const checker = this.formerCheckers.get(rules) ?? new FormerIgnoreChecker(rules, ignoresCase);
    this.formerCheckers.set(rules, checker);
    return checker;
  }
}
