import { statSync } from 'node:fs';
import { asString, type JsonObject } from '../../base/json.js';
import type { AgentAdapter } from '../adapter.js';
import { dataHome } from '../data-home.js';
import { objectsIn, openingOf } from '../json-file.js';
import { candidatesIn } from '../jsonl/files.js';
import { directoryOf, observeThread } from './thread.js';

const THREADS = '.local/share/amp/threads';
const THREAD_ID = /^T-[\w-]+$/;
/** An export may begin with its messages, and name its id only after them. */
const THREAD_SIGN = /^\s*\{.*"(?:id"\s*:\s*"T-|messageId"|messages"\s*:)/s;

function threadIn(path: string): JsonObject | undefined {
  const [thread] = THREAD_SIGN.test(openingOf(path)) ? objectsIn(path) : [];
  const isThread = THREAD_ID.test(asString(thread?.id) ?? '') && Array.isArray(thread?.messages);
  return isThread ? thread : undefined;
}

export const amp: AgentAdapter = {
  name: 'amp',
  home: () => dataHome('amp'),
  setup: {
    title: 'Amp',
    signs: { program: 'amp', inCheckout: [] },
    skipsSharedInSubdirectories: false,
    troubleshooting: 'Amp has no hooks, so its threads are recorded only by "backstory import".',
    importOnly:
      'Import a thread with: amp threads export <id> > thread.json && backstory import thread.json',
    files: () => [],
  },
  sessionFolders: [THREADS],
  launch: { resume: (id) => ['threads', 'continue', id] },

  findTranscripts: (source) =>
    ['.json', '.jsonl']
      .flatMap((ending) => candidatesIn(source, { below: [THREADS, 'threads'], ending, levels: 0 }))
      .filter((path, position, all) => all.indexOf(path) === position)
      .flatMap((path) => {
        const thread = threadIn(path);
        return thread ? { id: String(thread.id), path, cwd: directoryOf(thread) } : [];
      }),

  *readTranscript({ path }, progress) {
    const thread = threadIn(path);
    if (!thread) {
      progress.torn++;
      return;
    }
    const { size, mtime } = statSync(path);
    progress.bytes += size;
    yield observeThread(thread, mtime.toISOString());
  },

  originals: ({ id, path }) => [{ name: `${id}.json`, records: objectsIn(path) }],
  readPayload: () => [],
};
