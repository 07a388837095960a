import { existsSync, realpathSync, rmSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import type { HookAnswer, Moment, ToolAction } from '../agents/hook-protocol.js';
import type { Reminder } from '../capture/spool.js';
import { captureIsOff } from '../config/environment.js';
import type { SessionKey } from '../events/session-key.js';
import { locateCheckout, type CheckoutLocation } from '../git/locate.js';
import type * as ByMeaning from '../memory/recall/by-meaning.js';
import { breaks, mayBreak } from '../memory/recall/guards.js';
import { compose, noteText, type InjectionOptions } from '../memory/recall/injection.js';
import * as select from '../memory/recall/select.js';
import type * as ShellActions from '../memory/recall/shell-action.js';
import { mayHaveMemory, recallStamp, tablePath } from '../memory/recall/stamp.js';
import { RecallTable } from '../memory/recall/table.js';
import { Told } from '../memory/recall/told.js';
import type * as SlowWork from './slow-work.js';

export interface Recalled {
  answer: HookAnswer;
  reminder: Reminder;
}

export interface Situation {
  moment: Moment;
  session: SessionKey;
  subagent: string | undefined;
  checkout: CheckoutLocation;
  cwd: string;
}

/** Noted as told, so that a resumed session does not hear of its branch and work a second time. */
const OPENING = 'opening';
const REASON_LENGTH = 2000;

/** What the memory has to say at this moment. It calls no language model. */
export async function recall(situation: Situation): Promise<Recalled | undefined> {
  // Without recording and without memory there is nothing to say, and nothing may be written.
  if (captureIsOff() && !mayHaveMemory(situation.checkout)) return undefined;
  try {
    return await answer(situation, await currentTable(situation.checkout));
  } catch {
    // The table may be damaged, and a guard must not be lost to that.
    rmSync(tablePath(situation.checkout), { force: true });
    return answer(situation, await currentTable(situation.checkout));
  }
}

async function currentTable(checkout: CheckoutLocation): Promise<RecallTable> {
  const stamp = recallStamp(checkout);
  const saved = RecallTable.open(tablePath(checkout));
  if (saved?.stamp === stamp) return saved;
  if (!mayHaveMemory(checkout)) return RecallTable.of(stamp, []).save(tablePath(checkout));
  // While the configuration is broken, the rules as they last stood are better than none.
  return (await slowWork()).buildRecallTable(checkout.workTree).catch((error: unknown) => {
    if (saved) return saved;
    throw error;
  });
}

async function answer(situation: Situation, table: RecallTable): Promise<Recalled | undefined> {
  const { moment } = situation;
  if (moment.kind === 'before-tool') {
    const verdict = await enforceGuards(situation, moment, table);
    return moment.warnsLater && verdict?.reminder.trigger === 'warning' ? undefined : verdict;
  }
  if (moment.kind === 'after-tool' && moment.did) {
    const verdict = await enforceGuards(situation, moment.did, table);
    if (verdict?.reminder.trigger === 'warning') return verdict;
  }
  if (moment.kind !== 'prompt' || !moment.mayOpen) return inform(situation, moment, table);

  const opening = await inform(situation, { kind: 'start', isFresh: false }, table);
  const related = await inform(situation, moment, table);
  if (!opening || !related) return opening ?? related;
  const standing = opening.reminder.items;
  return {
    answer: { context: `${opening.answer.context}\n\n${related.answer.context}` },
    reminder: { ...related.reminder, standing: standing.length > 0 ? standing : undefined },
  };
}

async function inform(
  situation: Situation,
  moment: Exclude<Moment, { kind: 'before-tool' }>,
  table: RecallTable,
) {
  const { checkout, session, subagent } = situation;
  const told = new Told(checkout.commonDir, session, subagent);
  const tell = (
    trigger: Reminder['trigger'],
    matches: select.Match[],
    options?: InjectionOptions,
  ) => {
    if (matches.length === 0 && !options?.sections) return undefined;
    const { items, context } = compose(table, matches, { ...options, told: told.read() });
    if (context === '') return undefined;
    const ids = items.map(({ id }) => id);
    told.add(ids);
    return { answer: { context }, reminder: { trigger, items: ids, subagent } };
  };

  if (moment.kind === 'start') {
    if (moment.isFresh) told.forget();
    if (told.read().has(OPENING)) return tell('start', select.standingRules(table));
    const sections = await (await slowWork()).opening(checkout.workTree, session);
    told.add([OPENING]);
    return tell('start', select.standingRules(table), { sections });
  }
  if (table.about.notes === 0) return undefined;
  if (moment.kind === 'prompt') {
    let matches = select.matchesForPrompt(table, moment.text);
    if (table.about.embeddings) {
      const request = { commonDir: checkout.commonDir, prompt: moment.text };
      ({ matches } = await (await byMeaning()).withMeaning(table, matches, request));
    }
    return tell('prompt', matches, { atMost: select.NOTES_PER_PROMPT });
  }
  if (moment.failure !== undefined && table.about.hasSignatures) {
    return tell('error', select.matchesForOutput(table, moment.failure));
  }
  const paths = table.about.hasPaths ? pathsIn(situation, moment.files) : [];
  return tell(
    'file',
    paths.flatMap((path) => select.matchesForPath(table, path)),
  );
}

async function enforceGuards(
  situation: Situation,
  { command, writes }: ToolAction,
  table: RecallTable,
): Promise<Recalled | undefined> {
  const { cwd, subagent } = situation;
  const all = table.get('guards') ?? [];
  const guards =
    command === undefined || all.length === 0 ? all : all.filter(mayBreak(command, cwd));
  if (guards.length === 0) return undefined;
  const locate = (file: string) => pathsIn(situation, [file]);
  const shell =
    command === undefined ? undefined : (await shellActions()).readShellAction(command, locate);
  const action = { shell, writes: pathsIn(situation, [...writes, ...(shell?.writes ?? [])]) };
  const likely = shell ? guards : guards.filter(mayBreak(action.writes.join(' '), ''));
  const broken = likely.flatMap((guard) => {
    const note = breaks(guard, action) && table.note(guard.note);
    return note ? { ...note, isDenial: guard.action === 'deny' } : [];
  });

  const denials = broken.filter(({ isDenial }) => isDenial);
  const notes = denials.length > 0 ? denials : broken;
  if (notes.length === 0) return undefined;
  const quotes = notes.map(noteText).join('\n').slice(0, REASON_LENGTH);
  const items = notes.map(({ id }) => id);
  if (denials.length === 0) {
    const context = `That goes against a team rule in Backstory:\n${quotes}`;
    return { answer: { context }, reminder: { trigger: 'warning', items, subagent } };
  }
  const denial = `Stopped by a team rule in Backstory:\n${quotes}\nFollow the rule. If it does not fit here, ask the user.`;
  return { answer: { denial }, reminder: { trigger: 'denial', items, subagent } };
}

/** From the root of whichever checkout of this repository holds each file. */
function pathsIn({ checkout, cwd }: Situation, files: readonly string[]): string[] {
  return files.flatMap((file) => {
    const absolute = resolve(cwd, file);
    let existing = absolute;
    while (!existsSync(existing) && existing !== dirname(existing)) existing = dirname(existing);
    const real = join(realpathSync.native(existing), relative(existing, absolute));
    const home = locateCheckout(existing === absolute ? dirname(real) : existing);
    return home?.commonDir === checkout.commonDir
      ? relative(home.workTree, real).split(sep).join('/')
      : [];
  });
}

async function slowWork(): Promise<typeof SlowWork> {
  return (await bundleBeside('slow-work.cjs', 'hook')) as typeof SlowWork;
}

async function byMeaning(): Promise<typeof ByMeaning> {
  return (await bundleBeside('by-meaning.cjs', 'meaning')) as typeof ByMeaning;
}

async function shellActions(): Promise<typeof ShellActions> {
  return (await bundleBeside('shell-action.cjs', 'guard')) as typeof ShellActions;
}

async function bundleBeside(name: string, purpose: string): Promise<unknown> {
  const { loadBundle } = await import('../config/load-bundle.js');
  return loadBundle(join(__dirname, name), purpose);
}
