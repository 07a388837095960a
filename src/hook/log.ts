import { statSync } from 'node:fs';
import { HOOK_PROTOCOLS, type HookCall } from '../agents/hook-protocol.js';
import { hasPendingEvents, writeToSpool, type SpoolHeader } from '../capture/spool.js';
import { captureIsOff } from '../config/environment.js';
import { messageOf } from '../git/errors.js';
import { branchInHeadFile, locateCheckout, type CheckoutLocation } from '../git/locate.js';
import { unlessMissing } from '../git/private-files.js';
import { asObject, isObject } from '../model/json.js';
import { readPayload, type Payload } from './read-payload.js';

export interface LogRequest {
  event: string;
  agent: string;
  /** From `-C`; overrides where the agent says it is. */
  directory?: string;
}

/** The hook entry. Whatever happens, the agent must see success. */
export async function log(request: LogRequest): Promise<void> {
  if (captureIsOff()) return;
  try {
    await spool(request, readPayload());
  } catch (error) {
    process.stderr.write(`backstory: this event was not recorded: ${messageOf(error)}\n`);
  }
}

async function spool({ event, agent, directory }: LogRequest, payload: Payload): Promise<void> {
  const call = HOOK_PROTOCOLS.get(agent)?.describe(event, asObject(payload.value), process.env);
  const checkout = findCheckout(directory ? [directory] : [...(call?.directories ?? []), '.']);
  if (!checkout) return;
  const { workTree, commonDir } = checkout;

  if (!call?.sessionId || !call.event || !payload.bytes) {
    const problem = problemWith(payload, call, agent);
    const header = { agent, id: '', event, workTree, problem };
    writeToSpool(commonDir, 'bad', header, payload.bytes ?? Buffer.alloc(0));
    return;
  }
  const { phase, cwd, transcriptPath } = call;
  if (phase === 'ignored') return;

  const header: SpoolHeader = {
    agent,
    id: call.sessionId,
    event: call.event,
    workTree,
    cwd,
    transcriptPath,
  };
  header.branch = branchInHeadFile(checkout);
  if (phase === 'prompt' && transcriptPath) {
    header.transcriptSize = unlessMissing(() => statSync(transcriptPath).size) ?? 0;
  }
  if (phase === 'start' || phase === 'stop') {
    const { readHead } = await import('../git/history.js');
    Object.assign(header, await readHead(workTree).catch(() => ({})));
  }

  // End events can go missing, so a beginning also flushes what came before it.
  const flushes = phase === 'stop' || (phase !== 'work' && hasPendingEvents(commonDir));
  writeToSpool(commonDir, phase, header, payload.bytes);
  const occasion = call.endsSession ? 'end' : phase === 'start' && 'start';
  if (occasion || flushes) {
    const { runDetached } = await import('./detach.js');
    const work = occasion ? ['background', occasion] : ['flush', '--finished'];
    runDetached([...work, '-C', workTree], commonDir);
  }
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
