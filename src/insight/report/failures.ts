/** The mistakes that `learn review` drafts lessons for, each with its lesson. */
import type { RecurringMistake } from '../../analysis/mistakes/recurring.js';
import type { Sighting } from '../../analysis/mistakes/sighting.js';
import { withoutCount } from '../../analysis/mistakes/wording.js';
import { groupBy } from '../../base/groups.js';
import { compareText, oneLine } from '../../base/text.js';
import { sessionSlug } from '../../events/session-key.js';
import { draftIdOf, mistakesThatRecur } from '../../memory/lessons/mistake-drafts.js';
import { subjectTest } from '../../memory/lessons/subject.js';
import { termWeigher } from '../../memory/recall/vocabulary.js';
import type { Clone } from '../../reading/clone.js';
import type { SessionRecord } from '../../store/index/record.js';
import { isInForce, type Learning } from '../../store/memory/learning.js';
import { groupedBy } from '../counting.js';
import type { CommonFailure } from './data.js';

export interface KnownMistake extends RecurringMistake<SessionRecord> {
  lesson: Learning;
}

const ERROR_LENGTH = 240;
const LESSON_LENGTH = 600;

/** One whose draft a person turned down is left out, unless a lesson of theirs is about it. */
export async function knownMistakes(
  clone: Clone,
  learnings: readonly Learning[],
): Promise<KnownMistake[]> {
  const weightOf = termWeigher();
  const inForce = learnings
    .filter((each) => isInForce(each))
    .map((learning) => ({ learning, isAbout: subjectTest(learning, weightOf) }));
  return (await mistakesThatRecur(clone)).flatMap((mistake) => {
    const own = learnings.find(({ id }) => id === draftIdOf(mistake));
    const covering = inForce.find(({ isAbout }) => mistake.sightings.some(isAbout))?.learning;
    const waiting = own?.status === 'draft' ? own : undefined;
    const lesson = own && isInForce(own) ? own : (covering ?? waiting);
    return lesson ? { ...mistake, lesson } : [];
  });
}

/** Those that these sessions made again since then. Those of the most sessions first. */
export function commonFailures(
  mistakes: readonly KnownMistake[],
  sessions: readonly SessionRecord[],
  since: Date,
): CommonFailure[] {
  const slugs = new Set(sessions.map(sessionSlug));
  const isVague = ({ lesson }: KnownMistake) => Number(lesson.severity === 'low');
  return mistakes
    .flatMap((mistake) => {
      const sightings = mistake.sightings.filter(
        ({ at, session }) => at >= since.toISOString() && slugs.has(sessionSlug(session)),
      );
      const isRepeated = sightings.some(({ session }) => session !== mistake.sessions[0]);
      return isRepeated ? { mistake, failure: failureOf({ ...mistake, sightings }) } : [];
    })
    .sort(
      (a, b) =>
        b.failure.sessions.length - a.failure.sessions.length ||
        isVague(a.mistake) - isVague(b.mistake) ||
        compareText(b.failure.last, a.failure.last),
    )
    .map(({ failure }) => failure);
}

function failureOf({ sightings, cure, lesson }: KnownMistake): CommonFailure {
  const commonest = (textOf: (sighting: Sighting) => string | string[]) =>
    groupedBy(sightings, textOf)[0]?.[0] ?? '';
  const occasions = [...groupBy(sightings, ({ session }) => session.id)]
    .flatMap(([session, [first]]) =>
      first ? { session, event: first.event, error: errorOf(first) } : [],
    )
    .reverse();
  return {
    command: commonest(({ call }) => call ?? []),
    error: commonest(errorOf),
    fix: cure?.advice ?? null,
    times: sightings.length,
    sessions: occasions.map(({ session }) => session),
    occasions,
    last: sightings.at(-1)?.at ?? '',
    lesson: {
      id: lesson.id,
      text: oneLine(withoutCount(lesson.text), LESSON_LENGTH),
      isDraft: lesson.status === 'draft',
    },
  };
}

function errorOf({ kind, subject, message }: Sighting): string {
  const texts = {
    error: subject,
    path: `No such path: ${subject}`,
    lint: message ? `${subject}: ${message}` : subject,
  };
  return oneLine(texts[kind], ERROR_LENGTH);
}
