import { counted } from '../base/text.js';
import { REVIEW_LEVELS, type Gate, type ReviewLevel } from '../config/review-levels.js';
import type { SessionRecord } from '../store/index/record.js';
import { coverageOf, type Coverage } from './evidence/coverage.js';
import type { Evidence, ReviewedFile } from './evidence/evidence.js';
import { changedCode, testsOf } from './rules/checks.js';
import { sizeOf } from './rules/context.js';
import { RULES } from './rules/index.js';
import type { Remark } from './rules/rule.js';
import { storyOf, type Story } from './story/story.js';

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
  /** It is for programs, and left out of what people read. */
  quiet?: boolean;
}

/** Why a verdict is `no-evidence`. */
export type Doubt = 'no-sessions' | 'unreadable' | 'little-explained' | 'tests-unknown';

export interface ReviewedSession extends Pick<
  SessionRecord,
  'id' | 'agent' | 'author' | 'date' | 'intent'
> {
  lines: number;
}

export interface Judgement {
  verdict: Verdict;
  /** Null unless the verdict is `no-evidence`. */
  reason: Doubt | null;
  story: Story;
  /** Most lines first. */
  sessions: ReviewedSession[];
  addedLines: number;
  attributedLines: number;
  /** The same, without generated files, blank lines and lines that only moved. The verdict goes by these. */
  coverage: { lines: number; explained: number };
  files: { path: string; category: string; added: number; attributed: number }[];
  readFirst: { path: string; why: string }[];
  /** Gravest first. */
  findings: Finding[];
}

const LEAST_EXPLAINED = 0.25;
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
  const coverage = coverageOf(evidence);
  return {
    ...verdictOf(evidence, findings, coverage),
    story: storyOf(evidence, coverage),
    coverage: { lines: coverage.lines, explained: coverage.explained },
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
    readFirst: readFirst(evidence, findings, coverage),
    findings,
  };
}

export function failsGate({ verdict, findings }: Judgement, gate: Gate): boolean {
  if (gate === 'never') return false;
  if (gate === 'no-evidence' && verdict === 'no-evidence') return true;
  const lowest = REVIEW_LEVELS.indexOf(gate === 'no-evidence' ? 'error' : gate);
  return findings.some(({ level }) => REVIEW_LEVELS.indexOf(level) <= lowest);
}

/** Doubt takes the place of a pass alone, so that padding a diff opens no gate. */
function verdictOf(
  evidence: Evidence,
  findings: readonly Finding[],
  coverage: Coverage,
): Pick<Judgement, 'verdict' | 'reason'> {
  const has = (level: ReviewLevel) => findings.some((finding) => finding.level === level);
  if (evidence.sessions.length > 0 && has('error')) return { verdict: 'fail', reason: null };
  if (evidence.sessions.length > 0 && has('warning')) return { verdict: 'warn', reason: null };
  const reason = doubtAbout(evidence, coverage);
  return { verdict: reason ? 'no-evidence' : 'pass', reason };
}

function doubtAbout(evidence: Evidence, { lines, explained }: Coverage): Doubt | null {
  // What could not be read may be the very session that would fail it.
  if (evidence.problems.length > 0 || evidence.isUnreached) return 'unreadable';
  if (evidence.sessions.length === 0) return 'no-sessions';
  if (explained < lines * LEAST_EXPLAINED) return 'little-explained';
  const isUnknown = changedCode(evidence).length > 0 && testsOf(evidence).outcome === 'unknown';
  return isUnknown ? 'tests-unknown' : null;
}

function findingsOf(
  evidence: Evidence,
  levels: Readonly<Partial<Record<string, ReviewLevel>>>,
): Finding[] {
  const findings = RULES.flatMap((rule) => {
    const set = levels[rule.id] ?? rule.level;
    if (set === 'off') return [];
    return rule.check(evidence).map((remark): Finding => {
      const {
        message,
        file,
        event,
        quote,
        learning,
        atMost = set,
        isQuiet = rule.isQuiet,
      } = remark;
      const level = REVIEW_LEVELS.indexOf(atMost) > REVIEW_LEVELS.indexOf(set) ? atMost : set;
      return {
        rule: rule.id,
        level,
        message,
        path: file?.path ?? null,
        ...placeOf(remark),
        event: event?.id ?? null,
        quote: quote ?? null,
        learning,
        quiet: (isQuiet && level === 'note') || undefined,
      };
    });
  });
  return findings.sort((a, b) => REVIEW_LEVELS.indexOf(a.level) - REVIEW_LEVELS.indexOf(b.level));
}

/** A line that its session wrote, best by that very event or the next, or else none. */
function placeOf({ file, line, event }: Remark): Pick<Finding, 'line' | 'session'> {
  const links = [...(file?.links ?? [])].sort(([a], [b]) => a - b);
  const session = event?.session ?? links[0]?.[1].record.id ?? null;
  const own = links.filter(([, { record }]) => record.id === session);
  const since = event ? Date.parse(event.at) : 0;
  const [position] =
    own.find(([, writing]) => writing.event === event?.id) ??
    own.find(([, { time }]) => time >= since) ??
    own[0] ??
    [];
  return { line: line ?? (position === undefined ? null : position + 1), session };
}

function readFirst(
  { files, timeline, sessions }: Evidence,
  findings: readonly Finding[],
  coverage: Coverage,
): Judgement['readFirst'] {
  const edits = new Map<string, number>();
  for (const event of timeline)
    if (event.kind === 'edit') edits.set(event.path, (edits.get(event.path) ?? 0) + 1);

  const rate = (file: ReviewedFile) => {
    const own = findings.filter(({ path, quiet }) => path === file.path && !quiet);
    const editCount = edits.get(file.path) ?? 0;
    const open = coverage.unexplained.find((each) => each.file === file)?.positions.length ?? 0;
    const unexplained = sessions.length > 0 ? open : 0;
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
    .filter(({ isGenerated }) => !isGenerated)
    .map(rate)
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, FILES_TO_READ_FIRST)
    .map(({ path, why }) => ({ path, why }));
}
