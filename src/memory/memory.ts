import { itemSlug } from '../analysis/drafts/item-id.js';
import { loadConfig } from '../config/config.js';
import { recallIsOff } from '../config/environment.js';
import type { SessionEvent } from '../events/schema.js';
import { TreeView } from '../git/tree-view.js';
import type { Clone } from '../reading/clone.js';
import { IndexTree } from '../store/index/tree.js';
import type { Guard } from '../store/memory/fields.js';
import { isInForce, type Learning, type Scope } from '../store/memory/learning.js';
import { effectOf, isRule } from '../store/memory/rule-news.js';
import { Tombstones } from '../store/tombstones.js';
import { itemNamed, MemoryContext } from './context.js';
import { ignoredGuardWarnings } from './guards/breadth.js';
import { recordedActions, type RecordedActions } from './guards/recorded.js';
import { deadPatternWarnings, type GuardTrial, tryGuard } from './guards/trial.js';
import { citesPrivate } from './hidden.js';
import type { InstructionChange, InstructionOptions } from './instructions.js';
import { Learnings } from './learnings.js';
import { Ledger } from './ledger.js';
import type { SavedResult } from './lessons/save.js';
import { type LearningFilter, type LearningView, listLearnings, viewsOf } from './listing.js';
import { PINNED_FILE } from './pinned/file.js';
import { withPinned } from './pinned/in-force.js';
import type { PinOptions, PinResult } from './pinned/pin.js';
import { buildTable } from './recall/build.js';
import { fitsBudget, type Injection } from './recall/injection.js';
import { recallStamp, tablePath } from './recall/stamp.js';
import { RecallTable } from './recall/table.js';
import { CheckoutFiles } from './staleness.js';
import { sweepMemory, type SweptItem } from './sweep.js';
import { bringIn, promote } from './tiers.js';
import type { LearningsImport } from './transfer.js';
import type { LearningInput } from './typed-values.js';

/** Longer than a hook's, so that `recall` can embed the learnings for the hooks. */
const EMBEDDING_DEADLINE_MS = 5000;
/** Nobody reads more. Each is still refused if it is too broad. */
const GUARDS_TRIED_PER_IMPORT = 20;

/** A repository's learnings and ledger, with the user's global learnings. */
export class Memory {
  private constructor(
    private readonly clone: Clone,
    readonly learnings: Learnings,
    readonly ledger: Ledger,
    /** @internal */
    readonly tombstones: Tombstones,
  ) {}

  /** @internal `agent` says that an agent is asking, whatever the environment does. */
  static async open(clone: Clone, agent = clone.agent, load = loadConfig): Promise<Memory> {
    await clone.catchUp();
    return Memory.asStored(clone, agent, load);
  }

  /** @internal For a hook, which has no time to record what is waiting. */
  static async asStored(clone: Clone, agent = clone.agent, load = loadConfig): Promise<Memory> {
    const { repository } = clone;
    const [snapshot, context] = await Promise.all([
      clone.settle(),
      MemoryContext.open(repository, agent ?? null, load),
    ]);
    const tombstones = new Tombstones(new TreeView(repository.objects, snapshot.tombstones));
    const sessionDrafts = async () => {
      const { draftsInSessions } = await import('../store/memory/drafts.js');
      const index = await IndexTree.open(repository.objects, (await clone.settle()).own.index);
      const { mistakeDrafts } = await import('./lessons/mistake-drafts.js');
      const recurring = await mistakeDrafts(clone, tombstones);
      return [...recurring, ...(await draftsInSessions(repository, index, tombstones))];
    };
    let recorded: Promise<RecordedActions> | undefined;
    context.recordedActions = () => (recorded ??= clone.heldCatalog().then(recordedActions));
    const hides = await clone.hidden();
    const learnings = new Learnings(context, { sessionDrafts, tombstones, hides });
    const memory = new Memory(clone, learnings, new Ledger(context, hides), tombstones);
    memory.ledger.onFeatureMerged = () => memory.sweep();
    return memory;
  }

  /** Quotes are read from the sessions, which takes longer. */
  async list(filter: LearningFilter = {}, { quotes = true } = {}): Promise<LearningView[]> {
    return listLearnings(this.learnings, filter, quotes ? await this.eventSource() : undefined);
  }

  async get(name: string, scope?: Scope): Promise<LearningView> {
    return this.view(await this.findAsPinned(name, scope));
  }

  /** @internal A pinned rule is found as it holds, also where the refs lack it. */
  async findAsPinned(name: string, scope?: Scope): Promise<Learning> {
    const pinned = await this.learnings.context.pinned();
    const start = name.trim().toLowerCase();
    const isPinned =
      scope !== 'global' && pinned.rules.some(({ id }) => id.toLowerCase().startsWith(start));
    if (!isPinned) return this.learnings.find(name, scope);
    return itemNamed(withPinned(await this.learnings.all(), pinned), name, 'backstory learn list');
  }

  async view(learning: Learning): Promise<LearningView> {
    const [view] = await viewsOf(this.learnings, [learning], await this.eventSource());
    if (!view) throw new Error(`${learning.id} has no view`);
    return view;
  }

  /** As `learnings.add`. `quote` is the correction that an agent's lesson words, as the person typed it. */
  async save(
    input: LearningInput & { text: string },
    options: { quote?: string; global?: boolean } = {},
  ): Promise<SavedResult> {
    const { saveLesson } = await import('./lessons/save.js');
    return saveLesson(this.clone, this.learnings, input, options);
  }

  /** Why it will not be recalled as its author may expect. */
  warningsAbout(learning: Learning): string[] {
    const { budget } = this.learnings.context.config.memory;
    const warnings = [];
    if (!fitsBudget(learning, budget)) {
      warnings.push(
        `${learning.id} is too long for an injection of ${budget} characters, so only search finds it.`,
      );
    }
    if (learning.status === 'active' && !isInForce(learning))
      warnings.push(`${learning.id} has expired already.`);
    if (
      learning.scope === 'project' &&
      learning.paths.length > 0 &&
      !learning.basis &&
      !learning.repeats
    )
      warnings.push(`No file in this checkout fits ${learning.paths.join(', ')}.`);
    return [...warnings, ...ignoredGuardWarnings([learning])];
  }

  /** @internal Why a change to it does not, or not yet, reach the team's agents. */
  async pinningNotes(learning: Learning): Promise<string[]> {
    if (learning.scope !== 'project') return [];
    const { rules, only } = await this.learnings.context.pinned();
    const pinned = rules.find(({ id }) => id === learning.id);
    const how = `run "backstory rules --pin" and get ${PINNED_FILE} merged`;
    if (pinned && effectOf(pinned) !== effectOf(learning)) {
      return [`${learning.id} is pinned, and holds as it was until you ${how}.`];
    }
    const waits = only && !pinned && isRule(learning) && isInForce(learning);
    return waits ? [`${learning.id} acts for you alone until you ${how}.`] : [];
  }

  /** What a guard would have stopped in the newest sessions here. An agent is given only counts. */
  async tryGuard(guard: Guard): Promise<GuardTrial | undefined> {
    const { context } = this.learnings;
    const recorded = await context.recordedActions?.();
    return recorded && tryGuard(guard, recorded, !context.agent);
  }

  /** @internal The signs that a guard will never stop anything. */
  async doubtsAbout(guard: Guard, scope: Scope): Promise<string[]> {
    const dead = deadPatternWarnings(guard);
    if (scope === 'global' || guard.paths.length === 0) return dead;
    const checkout = await CheckoutFiles.of(this.clone.repository);
    const unmatched = guard.paths.filter((pattern) => checkout.matching([pattern]).length === 0);
    return [
      ...dead,
      ...unmatched.map((pattern) => `No file that git tracks here fits ${pattern}.`),
    ];
  }

  /** Copies a learning to the global tier. */
  async promote(name: string): Promise<LearningView> {
    return this.view(await promote(this.learnings, name));
  }

  /** Copies global learnings into the project, by tag. */
  async bringIn(options: { tags?: readonly string[]; dryRun?: boolean } = {}) {
    const { tags, added } = await bringIn(this.learnings, this.tombstones, options);
    return { tags, added: await viewsOf(this.learnings, added) };
  }

  /** Reads Markdown with front matter: from files and folders, and as given. */
  async import(request: {
    files?: readonly string[];
    markdown?: string;
    /** Make one learning of each rule. */
    split?: boolean;
    scope?: Scope;
    dryRun?: boolean;
  }): Promise<LearningsImport> {
    const { importLearnings, lengthWarnings, readLearningFiles } = await import('./transfer.js');
    const { parseLearnings } = await import('./markdown.js');
    const whole = [
      ...(request.files ?? []).flatMap(readLearningFiles),
      ...parseLearnings(request.markdown ?? '', 'the input'),
    ];
    const written = request.split
      ? whole.flatMap((await import('./split-rules.js')).splitRules)
      : whole;
    const guards = new Map<string, Guard>();
    const onGuard = (id: string, guard: Guard) => guards.set(id, guard);
    const options = { ...request, onGuard };
    const result = await importLearnings(this.learnings, this.tombstones, written, options);
    const wouldHaveStopped: Record<string, GuardTrial> = {};
    for (const [id, guard] of [...guards].slice(0, GUARDS_TRIED_PER_IMPORT)) {
      const trial = await this.tryGuard(guard);
      if (trial) wouldHaveStopped[id] = trial;
    }
    result.warnings.push(...lengthWarnings(written, this.learnings.context, request.split));
    result.warnings.push(...[...guards.values()].flatMap(deadPatternWarnings));
    return { ...result, wouldHaveStopped };
  }

  /** Writes the Markdown to `path`, or else returns it. */
  async export({
    path,
    status = 'active',
    scope = 'project',
  }: { path?: string; status?: string; scope?: Scope } = {}) {
    const { exportLearnings } = await import('./transfer.js');
    const { learningMarkdown } = await import('./markdown.js');
    const ids = (await this.list({ status, scope }, { quotes: false })).map(({ id }) => id).sort();
    const all = new Map(
      (await this.learnings.all())
        .filter((each) => each.scope === scope)
        .map((each) => [each.id, each]),
    );
    const chosen = ids.flatMap((id) => all.get(id) ?? []);
    if (path !== undefined) exportLearnings(chosen, path);
    return { ids, markdown: path === undefined ? chosen.map(learningMarkdown).join('\n') : '' };
  }

  /** Keeps the project's active rules, and never the user's global ones, in the instruction files. */
  async writeRules(
    options: InstructionOptions = {},
  ): Promise<{ rules: number; files: InstructionChange[] }> {
    const { writeRules } = await import('./instructions.js');
    const { context } = this.learnings;
    const rules = await this.publishable(
      await context.acting(await this.learnings.inTier('project')),
    );
    return {
      rules: rules.length,
      files: writeRules(context.repository.requireWorkTree(), rules, options),
    };
  }

  /** Writes the active rules and guards to `.backstory-rules.md`, to be reviewed like code. */
  async pinRules(options: PinOptions = {}): Promise<PinResult> {
    const { pinRules } = await import('./pinned/pin.js');
    const { context } = this.learnings;
    const trusted = (await this.learnings.inTier('project')).filter((each) =>
      context.trust.ofLearning(each),
    );
    const ended = trusted.filter(
      (each) => each.status !== 'draft' && !(isRule(each) && isInForce(each)),
    );
    const gone = new Set(
      [...ended, ...(await this.learnings.removed('project'))].map(({ id }) => id),
    );
    const hasGone = async (id: string) =>
      gone.has(id) || (await this.tombstones.of(itemSlug(id))) !== undefined;
    return pinRules({ context, active: await this.publishable(trusted), hasGone }, options);
  }

  /** The rules in force that may go into a committed file. */
  private async publishable(learnings: readonly Learning[]): Promise<Learning[]> {
    const rules: Learning[] = [];
    for (const rule of learnings.filter((each) => isRule(each) && isInForce(each))) {
      if (!rule.pinned && (await citesPrivate(this.clone.repository, rule.evidence))) {
        this.clone.warn(`${rule.id} is left out, since it comes from a private session.`);
      } else rules.push(rule);
    }
    return rules;
  }

  /** Takes closed, expired, duplicate, superseded and long-stale items out of the tree. */
  async sweep({ dryRun = false } = {}): Promise<SweptItem[]> {
    if (!dryRun) await this.ledger.closeWhatIsDone();
    return sweepMemory(this.learnings, this.ledger, dryRun);
  }

  /** Exactly what a hook would inject for this prompt, in a context that has been told nothing yet. */
  async recall(prompt: string): Promise<Injection> {
    if (recallIsOff()) return { items: [], context: '' };
    const { answerFor } = await import('./recall/for-prompt.js');
    const { currentSubjects } = await import('./recall/build-subjects.js');
    return answerFor(await this.table(), {
      place: this.clone.repository,
      prompt,
      subjects: await currentSubjects(this.clone),
      session: this.clone.agent?.session,
      mayPoint: true,
      deadlineMs: EMBEDDING_DEADLINE_MS,
      onProblem: (problem) =>
        this.clone.warn(`Not every learning was ranked by meaning: ${problem}.`),
    });
  }

  /** @internal */
  async table(): Promise<RecallTable> {
    const { repository } = this.clone;
    const saved = RecallTable.read(tablePath(repository));
    return saved?.stamp === recallStamp(repository) ? saved : buildTable(this.learnings);
  }

  /** Only sessions that are here: listing learnings must not start a fetch for each. */
  private async eventSource() {
    const catalog = await this.clone.heldCatalog();
    return async (slug: string): Promise<SessionEvent[] | undefined> => {
      const record = await catalog.recordOfSlug(slug);
      return record && catalog.eventsIfReadable(record);
    };
  }
}
