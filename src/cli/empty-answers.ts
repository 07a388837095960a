/** Which answers would be fuller after a sync. */
import { asObject } from '../base/json.js';
import { Repository } from '../git/repository.js';
import { mayHaveSessions } from '../memory/recall/stamp.js';

const ABOUT_SESSIONS =
  'list query view search export resume why ask retro drift cost digest graph weekly report shadow';
const ABOUT_MEMORY = [
  'recall',
  'rules',
  'learn list',
  'learn show',
  'learn history',
  'learn export',
  'work list',
  'work show',
];
/** The field that holds the answer, in those that are no list. */
const CONTENTS = ['sessions', 'items', 'ids', 'rules'];

/** `answer` is undefined for a command that failed, as on an id that it does not know. */
export function mayLackTeamData(
  path: readonly string[],
  repository: Repository,
  answer: unknown,
): boolean {
  const isAboutSessions = ABOUT_SESSIONS.split(' ').includes(path[0] ?? '');
  if (!isAboutSessions && !ABOUT_MEMORY.includes(path.join(' '))) return false;
  if (answer === undefined || isNothing(answer)) return true;
  if (CONTENTS.some((field) => isNothing(asObject(answer)[field]))) return true;
  return isAboutSessions && !Array.isArray(answer) && !mayHaveSessions(repository);
}

function isNothing(value: unknown): boolean {
  return value === 0 || (Array.isArray(value) && value.length === 0);
}
