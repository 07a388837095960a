/** Links in the open Agent Trace format, version 0.1.0: https://agent-trace.dev */
import { distinct } from '../base/groups.js';
import { shortHash } from '../base/hash.js';
import type { Commit } from '../git/commits.js';
import type { Block, Why } from './why/sessions.js';

const PROVIDERS: [RegExp, string][] = [
  [/^claude/, 'anthropic'],
  [/^(gpt|o\d|codex)/, 'openai'],
  [/^gemini/, 'google'],
];

/** One record for a commit. Undefined when no session wrote any of its lines. */
export function traceRecord(commit: Commit, { blocks, sessions }: Why) {
  const written = blocks.filter(({ by }) => by === 'edit');
  if (written.length === 0) return undefined;
  const conversationOf = ({ session, model }: Block) => `${session ?? ''} ${model ?? ''}`;

  const files = distinct(written.map(({ path }) => path)).map((path) => {
    const inFile = written.filter((block) => block.path === path);
    const conversations = distinct(inFile.map(conversationOf)).map((name) => {
      const own = inFile.filter((block) => conversationOf(block) === name);
      const session = sessions.find(({ id }) => id === own[0]?.session);
      return {
        url: `backstory:${session?.agent ?? ''}/${encodeURIComponent(session?.id ?? '')}`,
        contributor: { type: 'ai', model_id: modelId(own[0]?.model) },
        ranges: own.map(({ start, end, text }) => ({
          start_line: start,
          end_line: end,
          content_hash: `sha256:${shortHash(text.join('\n'), 64)}`,
        })),
      };
    });
    return { path, conversations };
  });
  const agents = distinct(sessions.filter(({ lines }) => lines > 0).map(({ agent }) => agent));
  return {
    version: '0.1.0',
    id: uuidOf(commit.sha),
    timestamp: new Date(commit.committedAt).toISOString(),
    vcs: { type: 'git', revision: commit.sha },
    // The schema wants a version, and a session does not record its agent's.
    tool: agents.length === 1 ? { name: agents[0], version: 'unknown' } : undefined,
    files,
  };
}

export type TraceRecord = NonNullable<ReturnType<typeof traceRecord>>;

function modelId(model: string | null | undefined): string | undefined {
  if (!model) return undefined;
  const provider = PROVIDERS.find(([pattern]) => pattern.test(model))?.[1];
  return (provider ? `${provider}/${model}` : model).slice(0, 250);
}

/** The same for a commit whenever it is exported. Version 8 is the one for custom ids. */
function uuidOf(sha: string): string {
  return shortHash(sha, 30).replace(/^(.{8})(.{4})(.{3})(.{3})(.{12})$/, '$1-$2-8$3-8$4-$5');
}
