/** `learnings/<id>.md` on a session's branch: a learning that the session proposes. */
import type { Draft } from '../../analysis/drafts/draft.js';
import { learningId } from '../../analysis/drafts/item-id.js';
import { BackstoryError } from '../../base/errors.js';
import { readFrontMatter, withFrontMatter, type FrontMatterItem } from '../../base/front-matter.js';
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
  const item = itemIn(content);
  const fields = fieldsSchema.safeParse(item?.fields).data;
  const text = fields?.text ?? item?.body.trim() ?? '';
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

/** A teammate's file may be anything, and one that is no draft is passed over. */
function itemIn(content: string): FrontMatterItem | undefined {
  try {
    return content.startsWith('---') ? readFrontMatter(content, DRAFTS_FOLDER)[0] : undefined;
  } catch (error) {
    if (error instanceof BackstoryError) return undefined;
    throw error;
  }
}
