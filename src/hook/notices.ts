/** The lines that the person sees, and the model does not. */
import { oneLine } from '../base/text.js';
import { codeFor, LONGEST_SHOWN } from '../memory/lessons/codes.js';
import type { Note, SavedLesson } from '../memory/recall/table.js';

const GIVEN_LENGTH = 100;
const SAVED_SHOWN = 3;

export function savedNotice(commonDir: string, lessons: readonly SavedLesson[]): string {
  return lessons
    .slice(-SAVED_SHOWN)
    .map((lesson) => {
      const state = lesson.onTrial ? 'a lesson, in use for you alone' : 'a draft, not yet in use';
      const isWhole = !lesson.needsReview && lesson.text.length <= LONGEST_SHOWN;
      const choice = isWhole ? choiceFor(commonDir, lesson) : 'To decide: backstory learn review';
      return `Backstory saved ${state}: "${oneLine(lesson.text, LONGEST_SHOWN)}" ${choice}`;
    })
    .join('\n');
}

export function givenNotice(
  commonDir: string,
  notes: readonly Pick<Note, 'id' | 'text' | 'onTrial'>[],
): string | undefined {
  const shown = notes.find(({ onTrial }) => onTrial) ?? notes[0];
  if (!shown) return undefined;
  const others = notes.length > 1 ? ` and ${notes.length - 1} more` : '';
  const told = `Backstory told the agent ${shown.id}${others}:`;
  if (!shown.onTrial) return `${told} "${oneLine(shown.text, GIVEN_LENGTH)}"`;
  return `${told} "${oneLine(shown.text, LONGEST_SHOWN)}" ${choiceFor(commonDir, shown)}`;
}

function choiceFor(commonDir: string, lesson: { id: string; text: string }): string {
  const code = codeFor(commonDir, lesson);
  return `Type "keep ${code}" to share it with your team, or "drop ${code}".`;
}
