import { ClaudeSession } from './claude-session.js';
import { World } from './world.js';

/** Stored before anything marked it as secret, so only the runner's redaction can stop it. */
export const PLANTED = 'plum-walrus-7731-quartz';
export const REASON = 'The broker redelivers by itself, so the queue sent invoices twice';

export function shopWithHistory(repo = new World().repo()) {
  const session = (id, start) => new ClaudeSession(repo, id, { hooks: false, start });
  session('queue', '2026-01-05T10:00Z')
    .prompt(`Drop the retry queue, and try it with ${PLANTED}`)
    .edit('src/queue.js', 'a', 'b')
    .reply(`${REASON}. See @${repo.path}/notes.txt for more.`);
  session('menu', '2026-02-05T10:00Z').turn('Add a lunch menu', 'src/menu.js');
  repo.run('import');
  repo.write({ '.env': `DB_PASSWORD=${PLANTED}\n`, 'notes.txt': 'Words of a local file\n' });
  return repo;
}
