import { discoverChecks } from '../analysis/commands/discovered-checks.js';
import { errorLine } from '../analysis/commands/error-line.js';
import { tellingOutput } from '../analysis/commands/excerpt.js';
import { judgeCommand, kindsOfRun } from '../analysis/commands/outcome.js';
import { eventFrom } from '../events/event-from.js';
import type { CommandObservation, Origin } from '../events/observation.js';
import type { CommandKind, EventOf, SessionEvent } from '../events/schema.js';
import { WITHHELD } from '../events/withheld.js';
import { ownComplaints } from '../shell/complaints.js';
import { fileChanges } from '../shell/files/changes.js';
import { printsFileContent } from '../shell/files/disclosure.js';
import { hidePrintedSecrets } from '../shell/files/printed-secrets.js';
import { printedPaths, withholdWrites, writtenPaths } from '../shell/files/withhold.js';
import { commandKinds } from '../shell/kinds/classify.js';
import { plainText } from '../shell/output-text.js';
import { commitsListedIn, printsStore, purgesText } from '../shell/own-commands.js';
import { parseCommand, type Segment } from '../shell/parse.js';
import { commitEvents } from './commit-events.js';
import type { CaptureContext } from './context.js';
import { changeEvent, reasonToWithhold } from './edit-event.js';
import { LIMITS } from './scrubber.js';

const CHECKS: readonly CommandKind[] = ['test', 'build', 'lint'];

/** The command, and the edits and commits that it made. */
export async function commandEvents(
  seen: CommandObservation,
  origin: Origin,
  context: CaptureContext,
): Promise<SessionEvent[]> {
  const { scrub, config } = context;
  const segments = parseCommand(seen);
  const rules = config.commands;
  const exit = seen.exit ?? (seen.errored ? 1 : null);
  const tasks = await context.tasks.checksOf(segments, seen.cwd);
  const run = { segments, rules, exit, output: seen.output, tasks };
  const discovery = discoverChecks(run);
  const { failed, verdicts } = judgeCommand(run, discovery);
  const kinds = kindsOfRun(run, discovery, { failed, verdicts });

  const withheld = await withheldPaths(seen, segments, context);
  const isCheck = kinds.some((kind) => CHECKS.includes(kind));
  // What may be stored goes by the command's words alone.
  const isNamedCheck = commandKinds(segments, rules).some((kind) => CHECKS.includes(kind));
  const echoesWrite = !isNamedCheck && printedPaths(segments).some((path) => withheld.has(path));
  const storable = await storableOutput(seen, segments, echoesWrite, context);
  // A failure's excerpt may part a secret from its name, so all of it is redacted first.
  const shown = failed ? scrub.located(plainText(storable), Infinity) : storable;
  const output = tellingOutput(shown, { failed, isCheck });
  const error = failed && (storable === seen.output ? errorLine(shown) : shown.split('\n', 1)[0]);
  const hide = (text: string) => hidePrintedSecrets(segments, text, rules);

  const command: EventOf<'command'> = eventFrom(origin, {
    kind: 'command',
    tool: scrub.label(seen.tool),
    command: scrub.located(storableCommand(seen, segments, withheld, context), LIMITS.command),
    shell: seen.shell,
    kinds,
    exit: seen.exit,
    failed,
    verdicts,
    tasks: tasks && withScrubbedKeys(tasks, context),
    testSummary: discovery.byOutput && true,
    error: error ? hide(scrub.located(error, LIMITS.line)) : undefined,
    output: output ? hide(scrub.output(output)) : undefined,
    ms: seen.ms,
    wrote: await context.effects?.of(seen, segments, context),
  });
  const edits = seen.exit === 0 ? await editsOf(seen, segments, origin, context) : [];
  const commits = await commitEvents({ seen, segments, failed }, origin, context);
  return [command, ...edits, ...commits];
}

function withScrubbedKeys<Value>(table: Record<string, Value>, { scrub }: CaptureContext) {
  return Object.fromEntries(Object.entries(table).map(([key, value]) => [scrub.label(key), value]));
}

/** The files that it writes and whose content may not be stored. */
async function withheldPaths(
  { cwd }: CommandObservation,
  segments: readonly Segment[],
  context: CaptureContext,
): Promise<Set<string>> {
  const withheld = new Set<string>();
  for (const path of writtenPaths(segments)) {
    const file = context.checkouts.locate(path, cwd);
    if (!file || (await reasonToWithhold(file, context))) withheld.add(path);
  }
  return withheld;
}

/** What `cat .env` prints is a file read like any other, and `tee` prints what it writes. */
async function storableOutput(
  { command, output }: CommandObservation,
  segments: readonly Segment[],
  echoesWrite: boolean,
  { config, commits, ranUs }: CaptureContext,
): Promise<string> {
  if (config.capture === 'summary' || ranUs?.has(command) || printsStore(segments)) return '';
  if (echoesWrite || printsFileContent(segments, config.commands)) {
    return ownComplaints(segments, output);
  }
  return (await commits.includesTurn(commitsListedIn(output))) ? '' : output;
}

/** A command that writes a file holds that file's content. */
function storableCommand(
  { command }: CommandObservation,
  segments: readonly Segment[],
  withheld: ReadonlySet<string>,
  { ranUs }: CaptureContext,
): string {
  if (purgesText(segments, ranUs?.has(command))) return `backstory purge --matching ${WITHHELD}`;
  if (withheld.size === 0) return command;
  return withholdWrites(command, segments, (path) => withheld.has(path));
}

async function editsOf(
  { cwd }: CommandObservation,
  segments: readonly Segment[],
  origin: Origin,
  context: CaptureContext,
): Promise<EventOf<'edit'>[]> {
  const edits: EventOf<'edit'>[] = [];
  for (const [number, { path, op, content }] of fileChanges(segments).entries()) {
    const file = context.checkouts.locate(path, cwd);
    if (!file) continue;
    const added = op === 'write' ? { created: content ?? '' } : appended(content ?? '');
    const id = `${origin.id}:${number}`;
    const edit = await changeEvent({ op, change: added }, file, { ...origin, id }, context);
    // Clearing out build products and caches is no change to the project.
    if (edit.withheld !== 'ignored' || content !== undefined) edits.push(edit);
  }
  return edits;
}

function appended(text: string) {
  return { replacements: text === '' ? [] : [{ before: '', after: text }] };
}
