import type { Category } from '../../analysis/drafts/draft.js';
import {
  type Citation,
  type Fields,
  type Guard,
  LEARNING_KINDS,
  LEARNING_STATUSES,
  type LearningKind,
  type LearningStatus,
  type Severity,
} from './fields.js';
import type { Item } from './log.js';
import { guardIn } from './stored-guard.js';

export type Scope = 'project' | 'global';

export interface Learning {
  id: string;
  kind: LearningKind;
  status: LearningStatus;
  text: string;
  author: string;
  scope: Scope;
  origin: NonNullable<Fields['origin']>;
  tags: string[];
  category: Category | null;
  severity: Severity;
  paths: string[];
  expires: string | null;
  evidence: Citation[];
  guard: Guard | null;
  signature: string | null;
  onCommands: string[];
  when: string | null;
  hold: boolean;
  inferred: { commands: string[]; paths: string[] } | null;
  repeats: { mistake: string; times: number; sessions: number } | null;
  /** It is a draft, and is recalled already for the person whose correction it words. */
  onTrial: boolean;
  /** It is a person's correction as they typed it, which nobody has worded as a lesson. */
  isRaw: boolean;
  supersededBy: string | null;
  basis: string[] | null;
  createdAt: string;
  updatedAt: string;
  acceptedAt: string | null;
  vouchedBy: string[];
  /** It is as `.backstory-rules.md` on the default branch has it. */
  pinned?: boolean;
  /** It is a teammate's, where the team has asked that only pinned rules act. */
  unreviewed?: boolean;
}

/** Undefined for an item of the ledger. */
export function learningOf(item: Item & { isRaw?: boolean }, scope: Scope): Learning | undefined {
  return item.id.startsWith('L') ? learningFromItem(item, scope) : undefined;
}

export function learningFromItem(item: Item & { isRaw?: boolean }, scope: Scope): Learning {
  return {
    id: item.id,
    kind: LEARNING_KINDS.find((kind) => kind === item.kind) ?? 'memory',
    status: LEARNING_STATUSES.find((status) => status === item.status) ?? 'draft',
    text: item.text ?? '',
    author: item.author ?? 'unknown',
    scope,
    origin: item.origin ?? 'import',
    tags: item.tags ?? [],
    category: item.category ?? null,
    severity: item.severity ?? 'medium',
    paths: item.paths ?? [],
    expires: item.expires ?? null,
    evidence: item.evidence ?? [],
    guard: guardIn(item),
    signature: item.signature ?? null,
    onCommands: item.onCommands ?? [],
    when: item.when ?? null,
    hold: item.hold ?? false,
    inferred: item.inferred ?? null,
    repeats: item.repeats ?? null,
    onTrial: item.status === 'draft' && item.onTrial === true,
    isRaw: item.isRaw ?? false,
    supersededBy: item.supersededBy ?? null,
    basis: item.basis ?? null,
    createdAt: item.createdAt,
    updatedAt: item.updatedAt,
    acceptedAt: item.acceptedAt ?? null,
    vouchedBy: item.vouchedBy,
  };
}

/** What makes a copy of it, in another tier or from a draft. */
export function contentOf(learning: Learning): Fields {
  const {
    id,
    scope,
    status,
    supersededBy,
    createdAt,
    updatedAt,
    acceptedAt,
    vouchedBy,
    onTrial,
    isRaw,
    pinned,
    unreviewed,
    ...content
  } = learning;
  return content;
}

export function isInForce({ status, text, expires }: Learning, now = new Date()): boolean {
  return status === 'active' && text !== '' && (expires === null || expires > now.toISOString());
}
