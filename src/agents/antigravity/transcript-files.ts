import { basename, dirname, join } from 'node:path';
import { shortHash } from '../../base/hash.js';
import { asArray, asObject, asString, type JsonObject } from '../../base/json.js';
import type { Transcript } from '../adapter.js';
import { candidatesIn, isFile } from '../jsonl/files.js';
import { peekTranscript, recordsIn } from '../jsonl/transcript-file.js';
import { fileOf, toolUseOf } from './tool-calls.js';

export const BELOW_HOME = '.gemini/antigravity-cli';
const LAYOUT = { below: [`${BELOW_HOME}/brain`, 'brain'], ending: '.jsonl', levels: 3 };
const IN_BRAIN = /^(.*)[\\/]brain[\\/]([^\\/]+)[\\/]\.system_generated[\\/]logs[\\/][^\\/]+$/;
/** The other one has its long texts cut. */
const WHOLE = 'transcript_full.jsonl';

export function findTranscripts(source: string): Transcript[] {
  const workspaces = new Map<string, Map<unknown, unknown>>();
  const isBest = (path: string) =>
    path === source || basename(path) === WHOLE || !firstStepOf(join(dirname(path), WHOLE));

  return candidatesIn(source, LAYOUT).flatMap((path) => {
    const first = firstStepOf(path);
    if (!first || !isBest(path)) return [];
    const [, home, id = idOfCopy(path, first)] = IN_BRAIN.exec(path) ?? [];
    if (home && !workspaces.has(home)) workspaces.set(home, workspacesIn(home));
    const cwd = asString(workspaces.get(home ?? '')?.get(id)) ?? directoryUsedIn(path);
    return { id, path, cwd };
  });
}

function firstStepOf(path: string): JsonObject | undefined {
  const first = isFile(path) ? peekTranscript(path, (record) => record) : undefined;
  return asString(first?.type) && typeof first?.step_index === 'number' ? first : undefined;
}

/** Only its folder names a conversation. */
function idOfCopy(path: string, first: JsonObject): string {
  const name = basename(path, '.jsonl');
  return name.startsWith('transcript') ? shortHash(JSON.stringify(first), 32) : name;
}

/** The history of typed prompts says where each conversation ran. */
function workspacesIn(home: string): Map<unknown, unknown> {
  const path = join(home, 'history.jsonl');
  const prompts = isFile(path) ? [...recordsIn(path)] : [];
  return new Map(prompts.map(({ conversationId, workspace }) => [conversationId, workspace]));
}

/** For a headless run, which is not in that history. */
function directoryUsedIn(path: string): string | undefined {
  const firstIn = (pick: (input: JsonObject) => string | undefined) =>
    peekTranscript(path, ({ tool_calls: calls }) =>
      asArray(calls)
        .map((call) => pick(toolUseOf(asObject(call)).input))
        .find((found) => found !== undefined && !/[\\/]\.gemini[\\/]/.test(found)),
    );
  const file = firstIn(fileOf);
  return firstIn(({ Cwd }) => asString(Cwd)) ?? (file && dirname(file));
}
