import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const FIXTURES = join(import.meta.dirname, '..', 'fixtures');

/** What a real agent wrote, as if it had run in `repo`. */
export function sampleFor(repo, name) {
  return readFileSync(join(FIXTURES, name), 'utf8')
    .replaceAll('/home/dev/shop', repo.path)
    .replaceAll('/home/dev', repo.env.HOME ?? repo.world.home);
}

export const recordsOf = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

export const linesOf = (records) => records.map((each) => `${JSON.stringify(each)}\n`).join('');

/** Calls the hook as an agent does, and returns its answer. */
export function fireHook(repo, agent, event, payload) {
  const args = ['log', event, '--agent', agent];
  const { status, stdout, stderr } = repo.exec('backstory', args, JSON.stringify(payload));
  if (status !== 0 || stderr !== '') throw new Error(`${event} exited with ${status}: ${stderr}`);
  // Copilot shows such lines to the person, and reads the rest as the answer.
  const answer = stdout.replace(/^\{"type":"progress".*\n/gm, '');
  return answer === '' ? undefined : JSON.parse(answer);
}

/** A session's events by kind. */
export function eventsByKind(repo, id) {
  const events = repo.events(id);
  return (wanted) => events.filter(({ kind }) => kind === wanted);
}

export const textsOf = (events) => events.map(({ text }) => text);
