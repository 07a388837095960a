import type { Answer, SavedAnswer } from '../assist/answers.js';
import type { Resolution } from '../assist/contradictions.js';
import type { Distillation } from '../assist/distill/distill.js';
import type { ModelDraft } from '../assist/model-drafts.js';
import { counted, oneLine } from '../base/text.js';
import { columns, indented, section } from './layout.js';
import type { Output } from './output.js';
import { localTime, shortIds } from './values.js';

const INTENT_LENGTH = 70;

export function answerLines({ id, answer, citations, sources }: Answer, { colours }: Output) {
  if (sources.length === 0) return ['No session matches the question.'];
  const shortId = shortIds(sources.map((source) => source.id));
  const hasSeveralProjects = new Set(sources.map(({ project }) => project)).size > 1;
  const listed = sources.flatMap((source, position) => {
    const day = localTime(source.date).slice(0, 10);
    const origin = hasSeveralProjects ? `${day}  ${oneLine(source.project)}` : day;
    const name = `[${position + 1}] ${colours.cyan(oneLine(shortId(source.id)))}`;
    const title = `${name}  ${colours.dim(origin)}  ${oneLine(source.intent, INTENT_LENGTH)}`;
    if (answer === null) return ['', title, ...indented(source.passages)];
    return citations.includes(source.id) ? [title] : [];
  });
  if (answer === null)
    return ['No agent CLI that can answer is installed. These passages match:', ...listed];
  const saved = id ? ['', colours.dim(`See it again with: backstory ask --show ${id}`)] : [];
  return [answer, ...section(colours.bold('Sources'), listed), ...saved];
}

export function savedAnswerLines(answers: readonly SavedAnswer[], { colours, width }: Output) {
  if (answers.length === 0) return ['No answer has been saved yet.'];
  const rows = answers.map(({ id, at, question }) => {
    return [colours.cyan(id), localTime(at), oneLine(question)];
  });
  return columns(rows, width);
}

/** Nothing at all when there are none. */
export function modelDraftLines(drafts: readonly ModelDraft[], { colours }: Output): string[] {
  if (drafts.length === 0) return [];
  return [
    `${counted(drafts.length, 'draft')} for you to decide on, with: backstory learn review`,
    ...indented(drafts.map(({ id, text }) => `${colours.cyan(id)}  ${oneLine(text)}`)),
  ];
}

export function distillationLines(result: Distillation, out: Output): string[] {
  const { sessions, drafts, moments, max, hasMore } = result;
  if (sessions.length === 0) return ['No session that matches has anything left to word.'];
  const where = counted(sessions.length, 'session');
  const read = `The model read ${counted(moments, 'moment')} of ${where}; one run reads at most ${max}.`;
  return [
    ...(moments > 0 ? [read] : []),
    ...(drafts.length > 0
      ? modelDraftLines(drafts, out)
      : [`No new lesson was found in ${where}.`]),
    ...(hasMore ? ['More are waiting. Run it again, or raise --max.'] : []),
  ];
}

export function resolutionLines({ compared, contradictions }: Resolution, { colours }: Output) {
  const among = `among ${counted(compared, 'active learning')}`;
  if (contradictions.length === 0) return [`No contradiction was found ${among}.`];
  const row = ({ id, text }: ModelDraft) => `${colours.cyan(id)}  ${oneLine(text)}`;
  return [
    `${counted(contradictions.length, 'contradiction')} ${among}. None of them was changed.`,
    ...contradictions.flatMap(({ learnings, reason, keep, draft, commands }) =>
      section(colours.bold(oneLine(reason)), [
        ...learnings.map(row),
        ...(keep ? [`Proposed: keep ${keep}.`] : []),
        ...(draft ? [`Proposed for both: ${row(draft)}`] : []),
        ...(commands.length > 0 ? ['To accept:', ...indented(commands)] : []),
      ]),
    ),
  ];
}
