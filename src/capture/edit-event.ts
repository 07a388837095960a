import { eventFrom } from '../events/event-from.js';
import type { EditObservation, Origin } from '../events/observation.js';
import { patchOf } from '../events/patch.js';
import type { EventOf } from '../events/schema.js';
import { OUTSIDE } from '../events/step.js';
import { isSecretFile } from '../redact/secret-files.js';
import type { Located } from './checkouts.js';
import type { CaptureContext } from './context.js';
import { LIMITS } from './scrubber.js';

type Edit = Pick<EditObservation, 'op' | 'change'> & { tool?: string };

/** What Entire leaves of a path that looked like a secret, as that of a temporary file does. */
const BLANKED_PATH = /^REDACTED\b/;

export async function editEvent(
  seen: EditObservation,
  origin: Origin,
  context: CaptureContext,
): Promise<EventOf<'edit' | 'tool'>> {
  const located = BLANKED_PATH.test(seen.file)
    ? undefined
    : context.checkouts.locate(seen.file, seen.cwd);
  if (located) return changeEvent(seen, located, origin, context);
  const tool = context.scrub.label(seen.tool);
  return { ...origin, kind: 'tool', tool, detail: OUTSIDE };
}

export async function changeEvent(
  { tool, op, change }: Edit,
  file: Located,
  origin: Origin,
  context: CaptureContext,
): Promise<EventOf<'edit'>> {
  const { scrub } = context;
  const { text, added, removed } = change ? patchOf(change) : { text: '', added: 0, removed: 0 };
  const path = scrub.label(file.path, LIMITS.path);
  const event: EventOf<'edit'> = eventFrom(origin, {
    kind: 'edit',
    tool: scrub.label(tool),
    path,
    op,
    added,
    removed,
  });

  const withheld = await reasonToWithhold(file, context);
  if (withheld) {
    event.withheld = withheld;
  } else if (text !== '') {
    event.patch = scrub.text(text, LIMITS.patch);
    if (text.length > LIMITS.patch) event.withheld = 'size';
  }
  return event;
}

/** Why the content of a file in the repository may not be stored, if it may not. */
export async function reasonToWithhold(file: Located, { config, isIgnored }: CaptureContext) {
  if (await isIgnored(file)) return 'ignored';
  if (isSecretFile(file.path)) return 'secret';
  return config.capture === 'summary' ? 'config' : undefined;
}
