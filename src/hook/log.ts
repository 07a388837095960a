import { statSync, writeSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { type HookCall, opensSitting } from '../agents/hook-protocol.js';
import { DEFAULT_AGENT, HOOK_PROTOCOLS } from '../agents/hook-registry.js';
import { messageOf } from '../base/errors.js';
import { asObject, isObject } from '../base/json.js';
import { unlessMissing } from '../base/private-files.js';
import { journalOf, noteEnd, noteStart, STATUS_SUFFIX } from '../capture/effects/journal.js';
import { noteRules, type Occasion } from '../capture/rules/note.js';
import {
  isMarkedUnrecorded,
  markUnrecorded,
  unmarkUnrecorded,
} from '../capture/rules/unrecorded.js';
import {
  hasPendingEvents,
  type Reminder,
  type SpoolHeader,
  writeToSpool,
} from '../capture/spool.js';
import { captureIsOff, recallIsOff } from '../config/environment.js';
import { sessionSlug } from '../events/session-key.js';
import { branchInHeadFile, type CheckoutLocation, locateCheckout } from '../git/locate.js';
import { claim, dropOldClaims } from './claims.js';
import { type Payload, readPayload } from './read-payload.js';
import { actsHere } from './whose-event.js';

export interface LogRequest {
  event: string;
  agent?: string;
  /** From `-C`; overrides where the agent says it is. */
  directory?: string;
  /** From `--from`: the settings that hold the hook. */
  origin?: string;
}

/** A call of the hook that names its session. */
interface Delivery extends LogRequest {
  agent: string;
  id: string;
  call: HookCall;
  payload: Payload;
  checkout: CheckoutLocation;
}

const STDOUT = 1;
/** A tool's input comes early in its payload. */
const BYTES_LOOKED_AT = 8192;

/** The hook entry. Whatever happens, the agent must see success. */
export async function log(request: LogRequest): Promise<void> {
  if (captureIsOff() && recallIsOff() && !isPromptHook(request)) return;
  const complain = (what: string) => (error: unknown) => {
    process.stderr.write(`backstory: ${what}: ${messageOf(error)}\n`);
    return undefined;
  };
  const notRecorded = complain('this event was not recorded');
  const delivery = await receive(request).catch(notRecorded);
  if (!delivery) return;
  if (
    delivery.call.phase === 'prompt' &&
    (await takeDecision(delivery).catch(complain('nothing was decided')))
  )
    return;
  const reminder = await remind(delivery).catch(complain('nothing was recalled'));
  if (!captureIsOff()) await spool(delivery, reminder).catch(notRecorded);
  else if (delivery.call.phase === 'prompt') markUnrecorded(delivery);
  // Without these notes, only the link from a command to its files is lost.
  if (!captureIsOff()) await noteTimes(delivery).catch(() => undefined);
  if (delivery.call.phase === 'stop') dropOldClaims(delivery.checkout.commonDir);
}

async function noteTimes({ agent, id, event, call, payload, checkout }: Delivery): Promise<void> {
  const journal = journalOf(checkout, sessionSlug({ agent, id }));
  const moment = HOOK_PROTOCOLS.get(agent)?.momentOf(event, asObject(payload.value));
  if (moment?.kind === 'before-tool') noteStart(journal, moment, call.cwd ?? checkout.workTree);
  else if (call.phase !== 'ignored' && call.phase !== 'start') noteEnd(journal, call.mayBeLate);
  if (call.phase !== 'prompt') return;
  const { saveStatusLater } = await import('../git/status.js');
  saveStatusLater(checkout.workTree, journal + STATUS_SUFFIX);
}

function isPromptHook({ agent = DEFAULT_AGENT, event }: LogRequest): boolean {
  return HOOK_PROTOCOLS.get(agent)?.describe(event, {}, process.env).phase === 'prompt';
}

/** Undefined outside a repository, for a payload that was set aside, and for another agent's. */
async function receive(request: LogRequest): Promise<Delivery | undefined> {
  const { event, directory, origin, agent: named = DEFAULT_AGENT } = request;
  const payload = readPayload();
  const fields = asObject(payload.value);
  const borrower = HOOK_PROTOCOLS.get(named)?.borrower?.(fields, process.env);
  const agent = borrower?.agent ?? named;
  const call = HOOK_PROTOCOLS.get(agent)?.describe(event, fields, process.env);
  const checkout = findCheckout(directory ? [directory] : [...(call?.directories ?? []), '.']);
  if (!checkout || !actsHere({ origin, named, borrower }, checkout)) return undefined;
  if (call?.sessionId && call.event && payload.bytes) {
    // A borrower runs both of a project's files, and its payloads have a time, so none comes twice.
    const claimant = borrower && origin ? String(process.pid) : origin;
    if (!claim(checkout.commonDir, call.event, payload.bytes, claimant)) return undefined;
    return { agent, event: call.event, id: call.sessionId, call, payload, checkout };
  }

  if (captureIsOff()) return undefined;
  const header = {
    agent,
    id: '',
    event,
    workTree: checkout.workTree,
    problem: problemWith(payload, call, agent),
    rules: await rulesNow({ checkout, sessionId: '', directories: [], text: '', isStart: false }),
  };
  writeToSpool(checkout.commonDir, 'bad', header, payload.bytes ?? Buffer.alloc(0));
  return undefined;
}

/** Whether the prompt was meant for Backstory, and is then neither the model's nor a turn. */
async function takeDecision({ agent, id, event, payload, checkout }: Delivery): Promise<boolean> {
  const protocol = HOOK_PROTOCOLS.get(agent);
  const moment = protocol?.momentOf(event, asObject(payload.value));
  if (!protocol || moment?.kind !== 'prompt') return false;
  const { answerTyped } = await import('./typed-commands.js');
  const reply = await answerTyped({
    text: moment.text,
    event,
    session: { agent, id },
    checkout,
    protocol,
  });
  if (reply !== undefined) writeSync(STDOUT, `${reply}\n`);
  return reply !== undefined;
}

/** Prints what the memory has to say, and returns what that was. */
async function remind({ agent, id, event, call, payload, checkout }: Delivery) {
  const protocol = HOOK_PROTOCOLS.get(agent);
  const moment = protocol?.momentOf(event, asObject(payload.value));
  if (!protocol || !moment || (recallIsOff() && !opensSitting(moment))) return undefined;
  const { recall } = await import('./recall.js');
  const { subagent, transcriptPath, cwd = checkout.workTree } = call;
  const recalled = await recall({
    moment,
    session: { agent, id },
    subagent,
    checkout,
    cwd,
    protocol,
    transcriptPath,
  });
  if (recalled) writeSync(STDOUT, `${protocol.replyWith(event, recalled.answer)}\n`);
  return recalled?.reminder;
}

async function spool({ agent, id, event, call, payload, checkout }: Delivery, reminder?: Reminder) {
  const { workTree, commonDir } = checkout;
  const { cwd, transcriptPath } = call;
  if (call.isNested || (call.phase === 'ignored' && !reminder)) return;
  const phase = call.phase === 'ignored' ? 'work' : call.phase;

  const header: SpoolHeader = { agent, id, event, workTree, cwd, transcriptPath, reminder };
  header.branch = branchInHeadFile(checkout);
  const moment = HOOK_PROTOCOLS.get(agent)?.momentOf(event, asObject(payload.value));
  const files = moment?.kind === 'after-tool' ? moment.files : [];
  const directory = cwd ?? workTree;
  header.rules = await rulesNow({
    checkout,
    sessionId: id,
    directories: [directory, ...files.map((file) => dirname(resolve(directory, file)))],
    text: payload.bytes?.toString('utf8', 0, BYTES_LOOKED_AT) ?? '',
    isStart: phase === 'start',
  });
  if (phase === 'prompt' && transcriptPath) {
    header.transcriptSize = unlessMissing(() => statSync(transcriptPath).size) ?? 0;
  }
  const wasUnrecorded = phase !== 'work' && isMarkedUnrecorded(header);
  if (wasUnrecorded || call.startsFork) header.followsUnseen = true;
  if (phase === 'start' || phase === 'stop') {
    const { readHead } = await import('../git/history.js');
    Object.assign(header, await readHead(workTree).catch(() => ({})));
  }

  // End events can go missing, so a beginning also flushes what came before it.
  const flushes = phase === 'stop' || (phase !== 'work' && hasPendingEvents(commonDir));
  writeToSpool(commonDir, phase, header, payload.bytes ?? Buffer.alloc(0));
  if (wasUnrecorded) unmarkUnrecorded(header);
  const occasion = call.endsSession ? 'end' : phase === 'start' && 'start';
  if (occasion || flushes) {
    const { runDetached } = await import('./detach.js');
    const work = occasion ? ['background', occasion] : ['flush', '--finished'];
    runDetached([...work, '-C', workTree], commonDir);
  }
}

/** Without them the event is still recorded, and its content is withheld. */
function rulesNow(occasion: Occasion): Promise<SpoolHeader['rules']> {
  return noteRules(occasion).catch(() => null);
}

function findCheckout(directories: (string | undefined)[]): CheckoutLocation | undefined {
  for (const directory of directories) {
    const checkout = directory && locateCheckout(directory);
    if (checkout) return checkout;
  }
  return undefined;
}

function problemWith({ bytes, value }: Payload, call: HookCall | undefined, agent: string): string {
  if (!call) return `there is no agent named "${agent}"`;
  if (!bytes) return 'the payload is too large';
  if (bytes.length === 0) return 'the payload is empty';
  if (call.sessionId) return 'there is no hook event of that name';
  return isObject(value) ? 'the payload names no session' : 'the payload is not a JSON object';
}
