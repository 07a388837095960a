/** `learnings/<id>.md` on a session's branch: a learning that the session proposes. */
import { parseDocument } from 'yaml';
import type { Draft } from '../../analysis/drafts/draft.js';
import { learningId } from '../../analysis/drafts/item-id.js';
import { withFrontMatter } from '../../base/front-matter.js';
import { fieldsSchema, type Fields } from './fields.js';

export const DRAFTS_FOLDER = 'learnings';

export function draftFile(draft: Draft, session: { agent: string; id: string; author: string }) {
  const { origin, text, category, events, at, signature, after } = draft;
  const id = learningId(text);
  const evidence = events.map((event) => ({ agent: session.agent, session: session.id, event }));
  const kind = origin === 'fix' ? 'issue' : 'memory';
  const fields = {
    id,
    kind,
    status: 'draft',
    origin,
    author: session.author,
    category,
    signature,
    at,
    after,
    evidence,
  };
  return { path: `${DRAFTS_FOLDER}/${id}.md`, content: withFrontMatter(fields, text) };
}

/** Takes only what a draft may say: it can never make itself active, or carry a guard. */
export function parseDraftFile(content: string): (Fields & { text: string }) | undefined {
  const [, head = '', body = ''] = /^---\n(.*?\n)---\n(.*)$/s.exec(content) ?? [];
  const document = parseDocument(head, { logLevel: 'error' });
  const fields =
    document.errors.length === 0 ? fieldsSchema.safeParse(valueOf(document)).data : undefined;
  const text = fields?.text ?? body.trim();
  if (!fields || text === '') return undefined;
  const { category, signature, evidence } = fields;
  const origin = fields.origin === 'fix' ? 'fix' : 'correction';
  return {
    kind: origin === 'fix' ? 'issue' : 'memory',
    origin,
    text,
    category,
    signature,
    evidence,
  };
}

function valueOf(document: ReturnType<typeof parseDocument>): unknown {
  try {
    return document.toJS({ maxAliasCount: 0 });
  } catch {
    return undefined;
  }
}
