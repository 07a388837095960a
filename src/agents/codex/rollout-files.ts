import { basename, dirname, join } from 'node:path';
import { asCount, asObject, asString, asTime, isObject, type JsonObject } from '../../base/json.js';
import type { SubagentTranscript, Transcript } from '../adapter.js';
import { filesIn, isFile, isFolder } from '../jsonl/files.js';
import { peekTranscript } from '../jsonl/transcript-file.js';
import { textOf } from './text.js';

/** What the first line of a rollout says. */
export interface Header {
  id: string;
  cwd: string | undefined;
  /** When the line was written. */
  at: string | undefined;
  isSubagent: boolean;
  parent: string | undefined;
  /** The session at the top of a sub-agent's line, in newer versions. */
  root: string | undefined;
  forkedFrom: string | undefined;
  /** A fork that points to its parent's history, and does not copy it. */
  linksHistory: boolean;
  /** The number of a sub-agent's first line that is no copy of its parent's. */
  ownFrom: number | undefined;
  /** What was said is in events, and not only among the messages that the model was sent. */
  isPaginated: boolean;
}

export const SESSION_FOLDERS = ['sessions', 'archived_sessions'];
export const COMPRESSED = /\.zst$/;
const ROLLOUT_NAME = /^rollout-.*\.jsonl\.zst$/;
const DATE_LEVELS = 3;
const DATE_FOLDERS = /([\\/]\d{4})([\\/]\d\d){2}$/;
const NAME_UP_TO_DAY = /^rollout-\d{4}-\d\d-\d\d/;
const STATED_DIRECTORY = /^<environment_context>\s*(?:<cwd>|Current working directory: )([^<\n]+)/;

export function findTranscripts(
  source: string,
  onDamaged?: (path: string, problem: string) => void,
): Transcript[] {
  if (isFile(source)) {
    const header = headerOf(source);
    return header && !header.isSubagent ? [describe(source, header)] : [];
  }
  const own = [join(source, '.codex'), source]
    .map((home) => SESSION_FOLDERS.map((name) => join(home, name)).filter(isFolder))
    .find((folders) => folders.length > 0);
  const paths = (own ?? [source]).flatMap((folder) => rolloutsIn(folder, DATE_LEVELS));
  const rollouts = opened(paths);
  const readable = new Set(rollouts.map(({ path }) => path));
  for (const path of paths.filter((each) => ROLLOUT_NAME.test(basename(each)))) {
    // While Codex compresses a rollout, the plain one is still there.
    if (readable.has(path) || readable.has(path.replace(COMPRESSED, ''))) continue;
    onDamaged?.(path, 'It cannot be decompressed, or holds no rollout.');
  }
  const subagents = rollouts.filter(({ header }) => header.isSubagent);
  return rollouts
    .filter(({ header }) => !header.isSubagent)
    .map(({ path, header }) => ({
      ...describe(path, header),
      companions: descendants(header.id, subagents),
    }));
}

/** A sub-agent's rollout lies among the sessions, under the day on which it began. */
export function subagentFiles({ id, path, companions }: Transcript): readonly string[] {
  if (companions) return companions;
  const folder = dirname(path);
  const levels = DATE_FOLDERS.test(folder) ? DATE_LEVELS : 0;
  const [day = ''] = NAME_UP_TO_DAY.exec(basename(path)) ?? [];
  const since = rolloutsIn(folder.replace(DATE_FOLDERS, ''), levels).filter(
    (other) => other !== path && basename(other) >= day,
  );
  return descendants(id, opened(since));
}

export function subagentIn(path: string): SubagentTranscript | undefined {
  const header = headerOf(path);
  if (!header?.isSubagent) return undefined;
  const parent = header.root ?? header.parent ?? header.id;
  return { ...describe(path, header), companions: [], parent };
}

export function headerOf(path: string): Header | undefined {
  const first = peekTranscript(path, (record) => record) ?? {};
  // The earliest versions wrote the header bare, and every item after it too.
  const isBare = first.type === undefined && 'instructions' in first;
  if (!isBare && first.type !== 'session_meta') return undefined;
  const meta = isBare ? first : asObject(first.payload);
  const id = asString(meta.id);
  if (id === undefined) return undefined;
  const { subagent } = asObject(meta.source);
  const spawn = asObject(asObject(subagent).thread_spawn);
  return {
    id,
    cwd: asString(meta.cwd) ?? peekTranscript(path, statedDirectory),
    at: asTime(first.timestamp),
    isSubagent: subagent !== undefined,
    parent: asString(meta.parent_thread_id) ?? asString(spawn.parent_thread_id),
    root: meta.session_id === id ? undefined : asString(meta.session_id),
    forkedFrom: asString(meta.forked_from_id),
    linksHistory: isObject(meta.history_base),
    ownFrom: asCount(meta.subagent_history_start_ordinal),
    isPaginated: meta.history_mode === 'paginated',
  };
}

function describe(path: string, { id, cwd }: Header): Transcript {
  return { id, path, cwd };
}

function rolloutsIn(folder: string, levels: number): string[] {
  return filesIn(folder, '', levels).filter((path) => /\.jsonl(\.zst)?$/.test(path));
}

function opened(paths: readonly string[]) {
  return paths.flatMap((path) => {
    const header = headerOf(path);
    return header ? { path, header } : [];
  });
}

function descendants(id: string, rollouts: ReturnType<typeof opened>): string[] {
  const family = new Set([id]);
  const paths: string[] = [];
  // The set grows as it is walked.
  for (const member of family) {
    for (const { path, header } of rollouts) {
      if (!header.isSubagent || header.parent !== member) continue;
      family.add(header.id);
      paths.push(path);
    }
  }
  return paths;
}

function statedDirectory(record: JsonObject): string | undefined {
  const { content } = asObject(record.payload ?? record);
  return STATED_DIRECTORY.exec(textOf(content))?.[1];
}
