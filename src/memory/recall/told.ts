import { appendFileSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readIfPresent } from '../../base/private-files.js';
import { TOLD_FOLDER } from '../../capture/spool.js';
import { escapeSessionId, type SessionKey, sessionSlug } from '../../events/session-key.js';

/** What one context of an agent has been told: a session's main thread, or one sub-agent. */
export class Told {
  private readonly path: string;
  private known: Set<string> | undefined;

  constructor(commonDir: string, session: SessionKey, subagent: string | undefined) {
    const suffix = subagent === undefined ? '' : `@${escapeSessionId(subagent).slice(0, 40)}`;
    this.path = join(commonDir, 'backstory', 'cache', TOLD_FOLDER, sessionSlug(session) + suffix);
  }

  read(): Set<string> {
    return (this.known ??= new Set(readIfPresent(this.path)?.split('\n')));
  }

  add(ids: readonly string[]): void {
    for (const id of ids) this.known?.add(id);
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    appendFileSync(this.path, ids.map((id) => `${id}\n`).join(''));
  }

  /** The agent has lost its context, and with it all that it was told. */
  forget(): void {
    this.known = undefined;
    rmSync(this.path, { force: true });
  }
}
