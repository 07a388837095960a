/** Entire may file several chats under one id. Each is a session of its own. */
import * as fs from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { observationsOf, type AgentAdapter } from '../../agents/adapter.js';
import { recordsIn } from '../../agents/jsonl/transcript-file.js';
import { distinct, groupBy } from '../../base/groups.js';
import { shortHash } from '../../base/hash.js';
import type { Observation } from '../../events/observation.js';
import { sessionSlug } from '../../events/session-key.js';
import { StoredSession } from '../../store/stored-session.js';
import type { Workspace } from '../workspace.js';
import type { Unpacked } from './entire-snapshots.js';

export interface Chat {
  adapter: AgentAdapter;
  id: string;
  /** Newest first. */
  copies: Unpacked[];
}

const NO_NAME = 'unnamed';
const COMPARED_CHARACTERS = 40;

/** `found` comes newest first. */
export async function chatsIn(workspace: Workspace, found: Unpacked[]): Promise<Chat[]> {
  const chats: Chat[] = [];
  for (const [adapter, copies] of groupBy(found, (each) => each.adapter)) {
    const filedIds = distinct(copies.map(({ transcript }) => transcript.id));
    const [filedId = ''] = filedIds;
    const byOwnId = groupBy(copies.toReversed(), copies.length > 1 ? ownIdOf : () => filedId);
    if (byOwnId.size === 1) {
      chats.push({ adapter, id: filedId, copies });
      continue;
    }
    const stored = await Promise.all(filedIds.map((id) => storedAs(workspace, adapter, id)));
    const taken = new Set(stored.filter(({ exists }) => exists).map(({ id }) => id));
    for (const [ownId, ofChat] of byOwnId) {
      const opening = ofChat[0] && firstPromptOf(ofChat[0]);
      const asFiled = ofChat[0]?.transcript.id ?? ownId;
      // The first release joined such chats. One that it stored stays there, or stays deleted.
      const holder = (await storedAs(workspace, adapter, ownId)).exists
        ? ownId
        : stored.find(({ holds, wasDeleted }) => wasDeleted || holds(opening))?.id;
      // Of the chats that state no id, the oldest has Entire's.
      const mayTakeFiled = ownId.startsWith(`${asFiled}-`) && !taken.has(asFiled);
      const id = holder ?? (mayTakeFiled ? asFiled : ownId);
      taken.add(id);
      chats.push({ adapter, id, copies: ofChat.toReversed() });
    }
  }
  return chats;
}

/** The id that a transcript itself states, or else one made from how it begins. */
function ownIdOf(copy: Unpacked): string {
  const { path, id } = copy.transcript;
  const alone = join(dirname(path), NO_NAME, `${NO_NAME}${extname(path)}`);
  fs.mkdirSync(dirname(alone));
  fs.linkSync(path, alone);
  const stated = copy.adapter.findTranscripts(alone)[0]?.id ?? NO_NAME;
  if (stated !== basename(alone, extname(alone))) return stated;
  const [first, second] = recordsIn(path);
  return `${id}-${shortHash(JSON.stringify([first, second]), 8)}`;
}

function firstPromptOf({ adapter, transcript }: Unpacked): Observation | undefined {
  for (const seen of observationsOf(adapter, transcript)) if (seen.kind === 'prompt') return seen;
  return undefined;
}

async function storedAs(workspace: Workspace, adapter: AgentAdapter, id: string) {
  const { objects, workTree } = workspace.repository;
  const key = { agent: adapter.name, id };
  const { tip, wasDeleted } = await workspace.update(key);
  const session = await StoredSession.open(objects, sessionSlug(key), [tip], undefined);
  const events = (await session?.events()) ?? [];
  const { redact } = await workspace.policy(workTree);
  // Some agents' events are numbered by their place, so an equal id alone proves nothing.
  const holds = (prompt: Observation | undefined) => {
    if (prompt?.kind !== 'prompt') return false;
    const twin = events.find((event) => event.id === prompt.id);
    if (twin?.kind !== 'prompt') return false;
    const words = redact(prompt.text).slice(0, COMPARED_CHARACTERS);
    return twin.at === prompt.at || twin.text.startsWith(words);
  };
  return { id, wasDeleted, exists: tip !== undefined || wasDeleted, holds };
}
