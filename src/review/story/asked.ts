/** What was asked, the plan that was approved, and the choices that the person made on the way. */
import { ownWords } from '../../analysis/corrections/own-words.js';
import { planTitle } from '../../analysis/summary/clues.js';
import { requestsOf } from '../../analysis/summary/requests.js';
import { summarizeEvents } from '../../analysis/summary/summarize.js';
import { requestIn } from '../../analysis/summary/wrappers.js';
import { groupBy } from '../../base/groups.js';
import { sentencesOf } from '../../base/sentences.js';
import { termsOf } from '../../base/terms.js';
import { oneLine } from '../../base/text.js';
import { byTime, isBookkeeping, opensTurn, type EventOf } from '../../events/schema.js';
import { correctionsOf } from '../evidence/corrections.js';
import type { BranchEvent, BranchSession, Evidence } from '../evidence/evidence.js';
import { firstDistinct, told, type Told } from './told.js';

const MOST = { requests: 4, plans: 2, choices: 4 };
/** A later request is told if it led to this share of the explained lines. */
const LEAST_SHARE = 0.15;
const PLAN_STEPS = 4;
const LONGEST_ANSWER = 200;
/** Asked after nearly every piece of work. */
const ROUTINE_QUESTION =
  /\b(?:commit|push|PR|pull request|anything else|proceed|continue|go ahead|implement (?:this|it|that))\b|コミット|プッシュ|提交/i;
const PLAIN_ASSENT =
  /^\W*(?:y|yes|yeah|yep|ok(?:ay)?|sure|please|do it|go|go ahead|はい|好的?)\b\W*(?:please|do it|do that)?\W*$/i;
const OPENS_WITH_ASSENT = /^\W*(?:(?:yes|yeah|yep|sure)\b|はい|好的|お願い)/i;
const GIT_CHORE = /^\W*(?:(?:please|now|ok\w*|can you),? )*(?:rebase|merge|commit|push)\b/i;
const SHORT_PROMPT = 40;
const STEP_HEADING = /^#{2,4} +(?:(?:step|phase|task|change|part) )?\d+[.:)]? +(.+)/gim;
const STEP_ITEM = /^(?:\d+[.)]|[-*]) +(.+)/gm;

/** In order of time: each session's goal, and the later requests behind much of the change. */
export function requestsIn({ sessions, files }: Evidence): Told[] {
  const writings = files.flatMap((file) => [...file.links.values()]);
  const writers = sessions.filter(({ lines }) => lines > 0);
  const found = (writers.length > 0 ? writers : sessions.slice(0, 1)).flatMap((session) => {
    const lines = groupBy(
      writings.filter(({ record }) => record === session.record),
      ({ event }) => event,
    );
    const [goal, ...later] = piecesOf(session, (id) => lines.get(id)?.length ?? 0);
    const weighty = later.filter(
      (each) => each.lines >= writings.length * LEAST_SHARE && each.lines > 0,
    );
    return goal ? [{ ...goal, lines: session.lines }, ...weighty] : [];
  });
  return weightiestInOrder(found, ({ lines }) => lines, MOST.requests);
}

/** Each request that says what it wants, with the lines that were written until the next. */
function piecesOf(
  { record, events, beganEarlier }: BranchSession,
  linesOf: (event: string) => number,
) {
  const opening = events.find(opensTurn) ?? events[0];
  if (!opening) return [];
  const own = beganEarlier ? summarizeEvents(record, events).session.intent : record.intent;
  const goal = GIT_CHORE.test(own) ? record.intent : own;
  const pieces = [{ said: told(opening, goal), at: opening.at, lines: 0 }];
  const corrections = new Set(correctionsOf(events).map(({ event }) => event));
  for (const event of events) {
    const isLater = event !== opening && event.kind === 'prompt' && !corrections.has(event.id);
    const [request] = isLater ? requestsOf([{ ...event, text: requestIn(event.text) }]) : [];
    if (request?.clear && !request.pointsElsewhere && !onlyMovesOn(request.prose)) {
      pieces.push({ said: told(event, request.prose), at: event.at, lines: 0 });
    }
    const last = pieces.at(-1);
    if (last) last.lines += linesOf(event.id);
  }
  return pieces;
}

/** "Yes, please" and "create a PR" lead to lines, and say nothing of them. */
function onlyMovesOn(words: string): boolean {
  return (
    words.length < SHORT_PROMPT && (ROUTINE_QUESTION.test(words) || OPENS_WITH_ASSENT.test(words))
  );
}

/** The last that each session had approved: its title, and its first steps. */
export function plansIn({ sessions }: Evidence): Told[] {
  const plans = sessions.flatMap(({ events, lines }) => {
    const plan = events.findLast((event) => event.kind === 'plan' && !event.from);
    if (plan?.kind !== 'plan' || lines === 0) return [];
    const title = planTitle(plan.text);
    const headings = [...plan.text.matchAll(STEP_HEADING)];
    const steps = (headings.length > 0 ? headings : [...plan.text.matchAll(STEP_ITEM)])
      .map(([, step = '']) => oneLine(step.replaceAll('**', '')))
      .filter((step) => step !== title);
    return title ? told(plan, title, steps.slice(0, PLAN_STEPS).join('; ') || undefined) : [];
  });
  return firstDistinct(plans, MOST.plans);
}

/** Corrections and answers after which the diff's files changed, the most lines first. */
export function choicesIn({ sessions, files }: Evidence): Told[] {
  const paths = new Set(files.map(({ path }) => path));
  const choices = sessions.flatMap(({ events }) => {
    const main = events.filter(({ subagent }) => !subagent);
    const corrections = new Map(correctionsOf(events).map((each) => [each.event, each]));
    return main.flatMap((event, position) => {
      if (event.kind !== 'prompt') return [];
      const correction = corrections.get(event.id);
      if (correction && correction.text.length < SHORT_PROMPT && /[?？]$/.test(correction.text))
        return [];
      const said = correction
        ? told(event, correction.text)
        : answerIn(event, main.slice(0, position));
      const later = events.slice(events.indexOf(event) + 1);
      const end = later.findIndex(opensTurn);
      const edits = later
        .slice(0, end < 0 ? undefined : end)
        .flatMap((each) => (each.kind === 'edit' && paths.has(each.path) ? each : []));
      // "It still fails" tells of a bug on the way, and of no choice.
      const isChoice =
        correction?.category !== 'failure-loop' && (edits.length > 0 || event.via !== undefined);
      const weight = edits.reduce((sum, { added, removed }) => sum + added + removed, 0);
      return said && isChoice ? { said, weight, at: event.at } : [];
    });
  });
  return weightiestInOrder(choices, ({ weight }) => weight, MOST.choices);
}

/** Chosen by weight, and told in order of time. */
function weightiestInOrder<Item extends { said: Told; at: string }>(
  items: readonly Item[],
  weightOf: (item: Item) => number,
  most: number,
): Told[] {
  const byWeight = items.toSorted((a, b) => weightOf(b) - weightOf(a));
  const chosen = firstDistinct(
    byWeight.map(({ said }) => said),
    most,
  );
  return items
    .toSorted(byTime)
    .map(({ said }) => said)
    .filter((said) => chosen.includes(said));
}

function answerIn(
  prompt: BranchEvent & EventOf<'prompt'>,
  before: readonly BranchEvent[],
): Told | undefined {
  const words = ownWords(prompt);
  if (words === '' || /[?？]$/.test(words)) return undefined;
  if (prompt.via === 'answer' || prompt.via === 'refusal') return told(prompt, words);
  const last = before.findLast((event) => !isBookkeeping(event) && event.kind !== 'usage');
  const question = last?.kind === 'reply' ? sentencesOf(last.text).at(-1) : undefined;
  if (!question || !/[?？]$/.test(question) || words.length > LONGEST_ANSWER) return undefined;
  const [request] = requestsOf([prompt]);
  const saysLittle = PLAIN_ASSENT.test(words) || !request?.clear;
  const namesSubject = termsOf(question).length >= 5 && !ROUTINE_QUESTION.test(question);
  return saysLittle && !namesSubject
    ? undefined
    : told(prompt, words, namesSubject ? question : undefined);
}
