/** The payloads are those of our own plugin, in plugin.ts. */
import { resolve } from 'node:path';
import { asObject, asString, type JsonObject } from '../../base/json.js';
import type { HookPhase, HookProtocol, Moment } from '../hook-protocol.js';
import { shellOfSystem } from '../shell-in-use.js';

/** The database holds what happens in between, so other calls matter only if the memory spoke. */
const PHASES = new Map<string, HookPhase>([
  ['context.start', 'start'],
  ['chat.message', 'prompt'],
  ['session.idle', 'stop'],
  ['dispose', 'stop'],
]);
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.+)$/gm;

function filesOf(args: JsonObject): string[] {
  const patched = [...(asString(args.patchText) ?? '').matchAll(PATCHED_FILE)];
  return [args.filePath, ...patched.map(([, file]) => file?.trim())].flatMap(
    (file) => asString(file) ?? [],
  );
}

function momentOf(event: string, payload: JsonObject): Moment | undefined {
  const args = asObject(payload.args);
  switch (event) {
    case 'context.start':
      // The opening is part of the system prompt, which OpenCode does not keep.
      return { kind: 'start', isFresh: true };
    case 'chat.message':
      return { kind: 'prompt', text: asString(payload.prompt) ?? '' };
    case 'tool.execute.before':
      return {
        kind: 'before-tool',
        command: asString(args.command),
        shell: shellOfSystem(payload.directory),
        writes: filesOf(args),
      };
    case 'tool.execute.after':
      return { kind: 'after-tool', files: filesOf(args), failure: asString(payload.failure) };
    default:
      return undefined;
  }
}

export const opencodeHooks: HookProtocol = {
  describe(event, payload) {
    const directory = asString(payload.directory);
    const subagent = asString(payload.subagent);
    return {
      event,
      sessionId: asString(payload.sessionID),
      phase: (subagent ? undefined : PHASES.get(event)) ?? 'ignored',
      endsSession: event === 'dispose',
      directories: [directory],
      cwd: directory && resolve(directory, asString(asObject(payload.args).workdir) ?? ''),
      transcriptPath: asString(payload.database),
      subagent,
    };
  },
  momentOf,
  replyWith: (_event, answer) => JSON.stringify(answer),
};
