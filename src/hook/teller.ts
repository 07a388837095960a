import type { Moment, ToolAction } from '../agents/hook-protocol.js';
import { distinct } from '../base/groups.js';
import type { Reminder } from '../capture/spool.js';
import { HELD } from '../events/own-denial.js';
import { sessionSlug } from '../events/session-key.js';
import { compose, noteText, type Injection } from '../memory/recall/injection.js';
import * as select from '../memory/recall/select.js';
import { mayHaveSessions } from '../memory/recall/stamp.js';
import { startOf } from '../memory/recall/start.js';
import { RecallTable, type Note } from '../memory/recall/table.js';
import { Told } from '../memory/recall/told.js';
import { triggeredBy, type Triggered } from '../memory/recall/triggers.js';
import { type Command } from '../shell/dialect.js';
import { forPrompt, shellActions, slowWork } from './bundles.js';
import { givenNotice, savedNotice } from './notices.js';
import { asksAgent } from './nudge.js';
import { pathsIn, type Recalled, type Situation } from './situation.js';

type MomentOf<Kind> = Extract<Moment, { kind: Kind }>;

/** Noted as told, so that a resumed session does not hear of its branch and work a second time. */
const OPENING = 'opening';
/** Noted as told with the one line that points to an earlier session. */
const POINTED = 'pointed';
const CONTENT_READ = 50_000;
const AFTER_HOLD = 'If the call is still right, make it again.';

/** Chooses what one context of an agent is told, and tells it nothing twice. */
export class Teller {
  readonly told: Told;

  constructor(
    private readonly situation: Situation,
    private readonly table: RecallTable,
  ) {
    this.told = new Told(situation.checkout.commonDir, situation.session, situation.subagent);
  }

  async atStart(isFresh: boolean): Promise<Recalled | undefined> {
    const { situation, table, told } = this;
    if (isFresh) told.forget();
    if (told.read().has(OPENING)) {
      const rest = startOf(table, { told: told.read(), asks: false });
      return rest.items.length > 0 ? this.give('start', rest) : undefined;
    }
    const sections = await (
      await slowWork()
    ).opening(situation.checkout.workTree, situation.session);
    told.add([OPENING]);
    const asks = await asksAgent(situation, table);
    return this.give('start', startOf(table, { told: told.read(), sections, asks }));
  }

  async atPrompt(prompt: string): Promise<Recalled | undefined> {
    const { table, told } = this;
    const { checkout: place, session } = this.situation;
    const hasSessions = mayHaveSessions(place);
    if (table.about.notes === 0 && !hasSessions) return undefined;
    const { answerFor, readSubjects } = await forPrompt();
    // Without them the lessons must still be given.
    const build = async () =>
      (await slowWork()).buildSubjects(place.workTree).catch(() => undefined);
    const subjects = hasSessions ? (readSubjects(place) ?? (await build())) : undefined;
    const request = { place, prompt, subjects, session, told: told.read() };
    const answer = await answerFor(table, { ...request, mayPoint: !told.read().has(POINTED) });
    if (answer.session) told.add([POINTED]);
    return this.give('prompt', answer);
  }

  async beforeCall(moment: MomentOf<'before-tool'>): Promise<Recalled | undefined> {
    const matches = await this.triggeredBy(moment, true);
    const held = matches.filter(({ holds, note }) => holds && !this.has('held', note));
    if (held.length > 0) return this.hold(held);
    return moment.warnsLater ? undefined : this.tell('file', matches);
  }

  async afterCall({ files, failure, did }: MomentOf<'after-tool'>): Promise<Recalled | undefined> {
    const { table } = this;
    const fixes =
      failure !== undefined && table.about.hasSignatures
        ? select.matchesForOutput(table, failure)
        : [];
    const others = await this.triggeredBy({ writes: [], ...did, reads: files }, false);
    return this.tell(fixes.length > 0 ? 'error' : 'file', [...fixes, ...others]);
  }

  /** Shows the person the lessons that their agent has saved in this session. */
  ofSaved(): Recalled | undefined {
    const { situation, table, told } = this;
    if (!situation.protocol.answerPrompt || table.about.asksAgent === undefined) return undefined;
    const saved = table.get(`saved ${sessionSlug(situation.session)}`) ?? [];
    const unseen = saved.filter(({ id }) => !told.read().has(`shown ${id}`));
    if (unseen.length === 0) return undefined;
    told.add(unseen.map(({ id }) => `shown ${id}`));
    return { answer: { context: '', notice: savedNotice(situation.checkout.commonDir, unseen) } };
  }

  private async triggeredBy(action: ToolAction, mayHold: boolean): Promise<Triggered[]> {
    const { situation, table } = this;
    const { notes, hasPaths, hasCues } = table.about;
    if (notes === 0) return [];
    const locate = (files: readonly string[] = []) =>
      hasPaths || hasCues ? pathsIn(situation, files) : [];
    const use = {
      command: action.command,
      shell: action.shell,
      reads: locate(action.reads),
      writes: locate(action.writes),
      content: action.content?.slice(0, CONTENT_READ),
    };
    const readShell = async (command: Command) =>
      (await shellActions()).readShellAction(command, (file) => pathsIn(situation, [file]));
    return triggeredBy(table, use, readShell, ({ note, holds }) =>
      mayHold && holds ? !this.has('held', note) : !this.has('', note),
    );
  }

  private has(mark: 'held' | '', note: number): boolean {
    const id = this.table.note(note)?.id;
    return id === undefined || this.told.read().has(`${mark} ${id}`.trim());
  }

  private hold(matches: readonly Triggered[]): Recalled {
    const notes = distinct(matches.map(({ note }) => note)).flatMap(
      (note) => this.table.note(note) ?? [],
    );
    const items = notes.map(({ id }) => id);
    this.told.add([...items, ...items.map((id) => `held ${id}`)]);
    const quotes = notes.map(noteText).join('\n').slice(0, this.table.about.budget);
    return {
      answer: { denial: `${HELD} ${quotes}\n${AFTER_HOLD}`, notice: this.noticeOf(notes) },
      reminder: { trigger: 'denial', items, subagent: this.situation.subagent },
    };
  }

  private tell(trigger: Reminder['trigger'], matches: readonly select.Match[]) {
    if (matches.length === 0) return undefined;
    return this.give(trigger, compose(this.table, matches, { told: this.told.read() }));
  }

  private give(trigger: Reminder['trigger'], { items, context }: Injection): Recalled | undefined {
    if (context === '') return undefined;
    if (items.length === 0) return { answer: { context } };
    const ids = items.map(({ id }) => id);
    this.told.add(ids);
    const reminder = { trigger, items: ids, subagent: this.situation.subagent };
    // At a start, the greeting counts them.
    const notice = this.noticeOf(items, trigger === 'start' || undefined);
    return { answer: { context, notice }, reminder };
  }

  /** A lesson on trial is shown even when it is to be quiet, since the person may want to drop it. */
  private noticeOf(
    notes: readonly Pick<Note, 'id' | 'text' | 'onTrial'>[],
    isQuiet = this.table.about.quiet,
  ): string | undefined {
    const { protocol, checkout, subagent } = this.situation;
    if (!protocol.answerPrompt || subagent) return undefined;
    const unseen = notes.filter(
      ({ id, onTrial }) => !this.told.read().has(`shown ${id}`) && (onTrial ?? !isQuiet),
    );
    return givenNotice(checkout.commonDir, unseen);
  }
}
