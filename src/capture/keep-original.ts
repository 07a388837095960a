import type { Original } from '../agents/adapter.js';
import { BackstoryError } from '../base/errors.js';
import type { JsonObject } from '../base/json.js';
import { retryOnRace } from '../git/refs.js';
import { redactJson } from '../redact/json-values.js';
import { hideVariables, secretsInVariables } from '../redact/printed-variables.js';
import type { Redact } from '../redact/redactor.js';
import { StoredOriginal, storeOriginal } from '../store/originals.js';
import type { PastSession } from './past-sessions.js';
import { redactorFor } from './redaction.js';
import type { Workspace } from './workspace.js';

export async function checkOriginalsAllowed(workspace: Workspace): Promise<void> {
  const { config } = await workspace.policy(workspace.repository.workTree);
  if (config.capture === 'full') return;
  throw new BackstoryError(
    '"capture: summary" forbids storing patches and output, and an original holds both.',
    'Import without --raw.',
  );
}

/** Stores the session's files that are new or have grown. Returns whether there were any. */
export async function keepOriginal(workspace: Workspace, session: PastSession): Promise<boolean> {
  const { repository } = workspace;
  const key = { agent: session.adapter.name, id: session.id };
  const secrets = new Set<string>();
  const sizes = originalsOf(session).map(({ records }) => survey(records, secrets));

  return retryOnRace(async () => {
    const earlier = await StoredOriginal.of(repository, key);
    const storedSizes = new Map(earlier?.files.map(({ name, size }) => [name, size]));
    const grown = originalsOf(session)
      .map((original, position) => ({ ...original, size: sizes[position] ?? 0 }))
      .filter(({ name, size }) => size > (storedSizes.get(name) ?? 0));
    if (grown.length === 0) return false;

    const workTree = workspace.present(session.workTree);
    const { config } = await workspace.policy(workTree);
    const byRules = await redactorFor(workTree, config, [...secrets]);
    const redact = (text: string) => hideVariables(byRules(text));
    const files = grown.map(({ records, ...file }) => ({ ...file, lines: lines(records, redact) }));
    await storeOriginal(repository, key, earlier, files);
    return true;
  });
}

/** Copies of a session in several places have the same names. */
function originalsOf({ adapter, transcripts }: PastSession): Original[] {
  const names = new Set<string>();
  return transcripts.flatMap((transcript, position) =>
    adapter.originals(transcript).map(({ name, records }) => {
      const isTaken = names.has(name);
      names.add(name);
      return { name: isTaken ? `copy-${position}/${name}` : name, records };
    }),
  );
}

/** Returns the records' size, and gathers the secrets of the `.env` files that they show. */
function survey(records: Iterable<JsonObject>, secrets: Set<string>): number {
  const learn = (_: string, value: unknown) => {
    if (typeof value === 'string') {
      for (const secret of secretsInVariables(value)) secrets.add(secret);
    }
    return value;
  };
  let size = 0;
  for (const record of records) size += JSON.stringify(record, learn).length;
  return size;
}

function* lines(records: Iterable<JsonObject>, redact: Redact): Generator<string> {
  for (const record of records) yield JSON.stringify(redactJson(record, redact));
}
