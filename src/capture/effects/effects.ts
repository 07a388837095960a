/** Finds, at a flush, what the commands that it records did to the files of their checkout. */
import { lstatSync, type Stats } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { linesOfBytes } from '../../base/file-text.js';
import { distinct } from '../../base/groups.js';
import { readIfPresent, unlessMissing } from '../../base/private-files.js';
import { asTyped, checksumOfKey, keyOf } from '../../events/line-key.js';
import type { CommandObservation } from '../../events/observation.js';
import type { EventOf } from '../../events/schema.js';
import type { Repository } from '../../git/repository.js';
import { readStatus, uncommittedIn } from '../../git/status.js';
import type { Segment } from '../../shell/parse.js';
import type { CaptureContext } from '../context.js';
import { reasonToWithhold } from '../edit-event.js';
import { LIMITS } from '../scrubber.js';
import { linesWritten } from './credit.js';
import { changedAt, markOf, STATUS_SUFFIX } from './journal.js';
import { mayWriteFiles, reachOf, type Reach } from './reach.js';
import { othersAtWork, runsOf, type Reported, type Run, type Span } from './runs.js';

type Effects = NonNullable<EventOf<'command'>['wrote']>;

const MOST_FILES = 200;
const MOST_LINES = 20_000;
const LARGEST_FILE = 1024 * 1024;
const BRIEF_MS = 10_000;
/** How far a transcript's time of a command may be from its hook's. */
const SAME_RUN_MS = 3000;

export class CommandEffects {
  private readonly runs: Run[];
  private checkout: ReturnType<CommandEffects['readCheckout']> | undefined;

  constructor(
    private readonly repository: Repository,
    private readonly workTree: string,
    private readonly journal: string,
    commands: readonly Reported[],
  ) {
    this.runs = runsOf(journal, commands);
  }

  async of(seen: CommandObservation, segments: readonly Segment[], context: CaptureContext) {
    const run = this.runOf(seen);
    if (!run || context.config.capture === 'summary' || !segments.some(mayWriteFiles)) {
      return undefined;
    }
    const { files } = await (this.checkout ??= this.readCheckout());
    const since = [...files].filter(([, { ctimeMs }]) => ctimeMs >= run.start);
    const reach = since.length > 0 && (await reachOf(seen, segments, this.workTree, context));
    if (!reach) return undefined;

    const effects: Effects = [];
    let room = MOST_LINES;
    for (const [path, stats] of since) {
      if (effects.length === MOST_FILES || room <= 0) break;
      const lines = await this.linesOf(path, stats, run, reach, context);
      const checksums = checksumsOf(path, lines.slice(0, room), context);
      if (checksums.length === 0) continue;
      effects.push({ path: context.scrub.label(path, LIMITS.path), lines: checksums.join(' ') });
      room -= checksums.length;
    }
    return effects.length > 0 ? effects : undefined;
  }

  private runOf({ id, command, at }: CommandObservation): Run | undefined {
    const alike = this.runs.filter((run) => run.command === command);
    const isThen = ({ end }: Run) => Math.abs(end - Date.parse(at)) < SAME_RUN_MS;
    return alike.find((run) => run.id === id) ?? alike.find(isThen);
  }

  private async linesOf(
    path: string,
    stats: Stats,
    run: Run,
    reach: Reach,
    context: CaptureContext,
  ): Promise<string[]> {
    const { workTree } = this;
    const { others, head } = await (this.checkout ??= this.readCheckout());
    // Of two tools that ran at once, the one that began later is the likelier writer.
    const isOthers = (span: Span) => span.start > run.start && covers(span, stats.ctimeMs);
    const isAsLeft = covers(run, stats.ctimeMs) && !others.some(isOthers);
    if (!isAsLeft && !(reach.overwrites.has(path) && reach.copied.size > 0)) return [];
    if (await reasonToWithhold({ path, workTree }, context)) return [];

    const bytes = await readFile(join(workTree, path)).catch(() => undefined);
    const isUnchanged = statsOf(join(workTree, path))?.ctimeMs === stats.ctimeMs;
    const now = bytes && isUnchanged ? linesOfBytes(bytes) : undefined;
    if (!now) return [];
    const blob = head ? await this.repository.objects.readBlob(head, path) : undefined;
    const committed = blob && linesOfBytes(blob);
    const wasClean = await this.wasClean(path, stats, run, blob === undefined);
    const isBrief = run.end - run.start < BRIEF_MS;
    const lines = linesWritten({ path, committed, now, wasClean, isBrief }, reach);
    return isAsLeft ? lines : lines.filter((line) => reach.copied.has(line));
  }

  private async wasClean(path: string, { birthtimeMs }: Stats, run: Run, isNew: boolean) {
    const { atPrompt, promptedAt } = await (this.checkout ??= this.readCheckout());
    if (run.touched.includes(markOf(join(this.workTree, path)))) return false;
    // Some file systems keep no time of birth.
    if (isNew && birthtimeMs > 0 && birthtimeMs < run.start) return false;
    if (atPrompt && promptedAt <= run.start) return !atPrompt.has(path);
    return isNew ? birthtimeMs > 0 : atPrompt?.has(path) === false;
  }

  private async readCheckout() {
    const { workTree, journal, runs } = this;
    const status = uncommittedIn(await readStatus(workTree));
    const files = new Map<string, Stats>();
    for (const path of status?.paths ?? []) {
      const stats = statsOf(join(workTree, path));
      if (stats?.isFile() && stats.size <= LARGEST_FILE) files.set(path, stats);
    }
    return {
      files,
      head: status?.head,
      atPrompt: uncommittedIn(readIfPresent(journal + STATUS_SUFFIX) ?? '')?.paths,
      promptedAt: changedAt(journal + STATUS_SUFFIX),
      others: othersAtWork(journal, runs[0]?.start ?? 0),
    };
  }
}

function covers({ start, end }: Span, time: number): boolean {
  return time >= start && Math.floor(time) <= end;
}

function statsOf(path: string): Stats | undefined {
  return unlessMissing(() => lstatSync(path));
}

/** Of the redacted text, since a checksum would confirm a guess at a secret. */
function checksumsOf(path: string, lines: readonly string[], { scrub }: CaptureContext): string[] {
  const redacted = scrub.text(lines.join('\n'), Infinity).split('\n');
  const keys = asTyped(path, redacted).map(keyOf);
  return distinct(keys.filter((key) => key !== '').map(checksumOfKey));
}
