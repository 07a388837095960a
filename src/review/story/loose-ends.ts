/** What was tried and abandoned, and what the agent itself said is unfinished, skipped or uncertain. */
import { isCode } from '../../analysis/checks/code-changes.js';
import { runsOf } from '../../analysis/checks/test-state.js';
import { ownWords } from '../../analysis/corrections/own-words.js';
import { categoryOf } from '../../analysis/summary/categories.js';
import { sentencesOf } from '../../base/sentences.js';
import { counted } from '../../base/text.js';
import { byTime, splitTurns } from '../../events/schema.js';
import { revertedIn } from '../../insight/retro/rework.js';
import { correctionsOf } from '../evidence/corrections.js';
import { pathsOnBothSides, type BranchEvent, type Evidence } from '../evidence/evidence.js';
import { firstDistinct, told, type Told } from './told.js';

const MOST = { abandoned: 2, caveats: 4 };
const FEWEST_ABANDONED_LINES = 5;
const SHORTEST_SENTENCE = 20;
const SCRATCH_FILE = /(?:^|[/._-])(?:tmp|temp|debug|scratch|repro|probe)(?:[/._-]|$)/i;

const DONE_TO_WORK = String.raw`(?:run|test|verif|check|confirm|validat|reproduc|implement|handl|cover|address|fix|migrat|updat|add|includ|wir|support|exercis|tr[iy])\w*`;
/** The agent's own limits, the weightiest first. */
const CAVEATS = [
  String.raw`\b(?:I|we)(?: also| still)? (?:could ?n[o']t|can ?n?[o']t|was ?n[o']t able to|was unable to|did ?n[o']t|have ?n[o']t) (?:yet |fully |actually |re-?)?${DONE_TO_WORK}`,
  String.raw`\b(?:un(?:tested|verified)|not (?:yet )?(?:been )?(?:tested|verified|implemented|covered|handled|wired)|still (?:needs?|fails?|failing|missing|requires?))\b|未(?:実装|確認|検証|対応)|確認できていません|(?:尚未|未能|无法|没有)(?:测试|验证|实现)`,
  String.raw`\bI (?:\w+ly )?(?:skipped|stubbed|deferred|hard-?coded|disabled|assumed|left (?:out|.{1,60}\b(?:as is|as-is|unchanged|untouched|alone|in place|for (?:now|later))))|\bI'm not (?:sure|certain)\b`,
  String.raw`\b(?:known (?:limitation|issue|gap)|one caveat|caveat:|limitation:|breaking change|(?:a|as|for a) follow-up|temporary (?:fix|workaround)|you(?:'ll| will) (?:still )?need to)\b`,
  String.raw`\b(?:pre-?existing|unrelated)\b.{0,80}\b(?:fail|error)|\b(?:fail|error)\w*\b.{0,80}\b(?:pre-?existing|unrelated)\b`,
].map((source) => new RegExp(source, 'i'));
const NO_CAVEAT =
  /[?？:：]$|\b(?:commit(?:ted)?|push(?:ed)?|let me|I'll|I will|previously|no longer|now)\b/i;
const ABOUT_A_RUN = /\b(?:tests?|suite|lint\w*|build|typecheck)\b/i;

export function abandonedIn({ sessions, files }: Evidence): Told[] {
  const paths = pathsOnBothSides(files);
  const found = sessions.flatMap(({ events }) =>
    revertedIn(events).flatMap(({ path, how, lines, event: id }) => {
      const position = events.findIndex((each) => each.id === id);
      const event = events[position];
      const isTrial = SCRATCH_FILE.test(path) || !isCode(categoryOf(path));
      if (!event || isTrial || lines < FEWEST_ABANDONED_LINES) return [];
      const gone = paths.has(path) ? '' : ', and not in the diff';
      return {
        lines,
        said: told(
          event,
          `${path}: ${counted(lines, 'line')} ${how}${gone}`,
          reasonBefore(events, position),
        ),
      };
    }),
  );
  return firstDistinct(
    found.sort((a, b) => b.lines - a.lines).map(({ said }) => said),
    MOST.abandoned,
  );
}

/** The last words of the agent, or a correction. A request gives no reason to take work back. */
function reasonBefore(events: readonly BranchEvent[], position: number): string | undefined {
  const said = events
    .slice(0, position)
    .findLast((each) => each.kind === 'reply' || each.kind === 'prompt');
  if (!said) return undefined;
  const isPrompt = said.kind === 'prompt';
  if (isPrompt && !correctionsOf(events).some(({ event }) => event === said.id)) return undefined;
  const opening = sentencesOf(isPrompt ? ownWords(said) : said.text).slice(0, 2);
  return opening.join(' ').replace(/:$/, '.') || undefined;
}

/** From the words that closed a turn of work, unless later work may have settled them. */
export function caveatsIn({ sessions, timeline, files }: Evidence): Told[] {
  const paths = new Set(files.map(({ path }) => path));
  const changes = (event: BranchEvent) => event.kind === 'edit' && paths.has(event.path);
  const passes = runsOf(timeline, 'test').filter(({ verdicts }) => verdicts?.test === 'passed');
  const found = sessions.flatMap(({ events }) =>
    closingWords(events, changes).flatMap((reply) =>
      sentencesOf(reply.text.replaceAll('’', "'")).flatMap((sentence) => {
        const rank = CAVEATS.findIndex((caveat) => caveat.test(sentence));
        const wasRunSince = ABOUT_A_RUN.test(sentence) && passes.some(({ at }) => at > reply.at);
        const counts =
          rank >= 0 && sentence.length >= SHORTEST_SENTENCE && !NO_CAVEAT.test(sentence);
        return counts && !wasRunSince ? { rank, at: reply.at, said: told(reply, sentence) } : [];
      }),
    ),
  );
  found.sort((a, b) => a.rank - b.rank || byTime(b, a));
  return firstDistinct(
    found.map(({ said }) => said),
    MOST.caveats,
  );
}

/** Of the last few turns that changed the diff's files or checked them. */
function closingWords(events: readonly BranchEvent[], changes: (event: BranchEvent) => boolean) {
  const turnsRead = 4;
  const isWork = (event: BranchEvent) =>
    changes(event) || (event.kind === 'command' && event.kinds.includes('test'));
  return (splitTurns(events) as BranchEvent[][])
    .filter((turn) => turn.some(isWork))
    .slice(-turnsRead)
    .flatMap((turn) => {
      const last = turn.findLast((event) => event.kind === 'reply' && !event.subagent);
      return last?.kind === 'reply' ? last : [];
    });
}
