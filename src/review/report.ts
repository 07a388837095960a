import { counted } from '../base/text.js';
import { REVIEW_LEVELS, type Gate, type ReviewLevel } from '../config/review-levels.js';
import type { SessionRecord } from '../store/index/record.js';
import type { Evidence, ReviewedFile } from './evidence.js';
import { sizeOf } from './rules/context.js';
import { RULES } from './rules/index.js';

export type Verdict = 'pass' | 'warn' | 'fail' | 'no-evidence';

export interface Finding {
  rule: string;
  level: Exclude<ReviewLevel, 'off'>;
  message: string;
  path: string | null;
  /** From 1, in the head's version of the file. */
  line: number | null;
  /** The session and event behind it, and the words or command that show it. */
  session: string | null;
  event: string | null;
  quote: string | null;
  learning?: string;
}

export interface ReviewedSession extends Pick<
  SessionRecord,
  'id' | 'agent' | 'author' | 'date' | 'intent'
> {
  lines: number;
}

export interface Judgement {
  verdict: Verdict;
  /** Most lines first. */
  sessions: ReviewedSession[];
  addedLines: number;
  attributedLines: number;
  files: { path: string; category: string; added: number; attributed: number }[];
  readFirst: { path: string; why: string }[];
  /** Gravest first. */
  findings: Finding[];
}

const FILES_TO_READ_FIRST = 3;
const WEIGHT_OF_LEVEL = { error: 100, warning: 30, note: 2 };
const WEIGHT_OF_CATEGORY = {
  migration: 6,
  infra: 5,
  source: 4,
  config: 3,
  test: 1,
  docs: 0.5,
  other: 0.3,
  deps: 0,
};
/** An agent that went back to a file this often had trouble with it. */
const MANY_EDITS = 6;

/** `levels` overrides the rules' own, by id. */
export function judge(
  evidence: Evidence,
  levels: Readonly<Partial<Record<string, ReviewLevel>>> = {},
): Judgement {
  const findings = findingsOf(evidence, levels);
  const files = evidence.files.map(({ path, category, added, links }) => ({
    path,
    category,
    added: added.length,
    attributed: links.size,
  }));
  return {
    verdict: verdictOf(evidence, findings),
    sessions: evidence.sessions.map(({ record: { id, agent, author, date, intent }, lines }) => ({
      id,
      lines,
      agent,
      author,
      date,
      intent,
    })),
    addedLines: files.reduce((sum, { added }) => sum + added, 0),
    attributedLines: files.reduce((sum, { attributed }) => sum + attributed, 0),
    files,
    readFirst: readFirst(evidence, findings),
    findings,
  };
}

export function failsGate({ verdict, findings }: Judgement, gate: Gate): boolean {
  if (gate === 'never') return false;
  if (gate === 'no-evidence' && verdict === 'no-evidence') return true;
  const lowest = REVIEW_LEVELS.indexOf(gate === 'no-evidence' ? 'error' : gate);
  return findings.some(({ level }) => REVIEW_LEVELS.indexOf(level) <= lowest);
}

function verdictOf({ sessions }: Evidence, findings: readonly Finding[]): Verdict {
  const has = (level: ReviewLevel) => findings.some((finding) => finding.level === level);
  if (sessions.length === 0) return 'no-evidence';
  if (has('error')) return 'fail';
  return has('warning') ? 'warn' : 'pass';
}

function findingsOf(
  evidence: Evidence,
  levels: Readonly<Partial<Record<string, ReviewLevel>>>,
): Finding[] {
  const findings = RULES.flatMap((rule) => {
    const level = levels[rule.id] ?? rule.level;
    if (level === 'off') return [];
    return rule
      .check(evidence)
      .map(({ message, file, line, event, quote, learning, isMild }): Finding => {
        const firstAdded = file?.added[0];
        return {
          rule: rule.id,
          level: isMild && level === 'error' ? 'warning' : level,
          message,
          path: file?.path ?? null,
          line: line ?? (firstAdded === undefined ? null : firstAdded + 1),
          session: event?.session ?? (file && [...file.links.values()][0]?.record.id) ?? null,
          event: event?.id ?? null,
          quote: quote ?? null,
          learning,
        };
      });
  });
  return findings.sort((a, b) => REVIEW_LEVELS.indexOf(a.level) - REVIEW_LEVELS.indexOf(b.level));
}

function readFirst(
  { files, timeline, sessions }: Evidence,
  findings: readonly Finding[],
): Judgement['readFirst'] {
  const edits = new Map<string, number>();
  for (const event of timeline)
    if (event.kind === 'edit') edits.set(event.path, (edits.get(event.path) ?? 0) + 1);

  const rate = (file: ReviewedFile) => {
    const own = findings.filter(({ path }) => path === file.path);
    const editCount = edits.get(file.path) ?? 0;
    const unexplained = sessions.length > 0 ? file.added.length - file.links.size : 0;
    const reasons = [
      `+${file.added.length} -${file.removed.length}`,
      ...new Set(own.filter(({ level }) => level !== 'note').map(({ rule }) => rule)),
      ...(editCount >= MANY_EDITS ? [`edited ${editCount} times`] : []),
      ...(unexplained > file.added.length / 2
        ? [`${counted(unexplained, 'line')} from no session`]
        : []),
    ];
    const bySize = WEIGHT_OF_CATEGORY[file.category] * Math.log2(1 + sizeOf(file) + editCount);
    return {
      path: file.path,
      why: reasons.join(', '),
      weight: own.reduce((sum, { level }) => sum + WEIGHT_OF_LEVEL[level], bySize),
    };
  };
  return files
    .map(rate)
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, FILES_TO_READ_FIRST)
    .map(({ path, why }) => ({ path, why }));
}
