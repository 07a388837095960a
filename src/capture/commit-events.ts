import type { CommandObservation, Origin } from '../events/observation.js';
import type { EventOf } from '../events/schema.js';
import { commitsInOutput, committingSegments, type PrintedCommit } from '../shell/commits.js';
import type { Segment } from '../shell/parse.js';
import type { CaptureContext } from './context.js';
import { LIMITS } from './scrubber.js';

interface CommandRun {
  seen: CommandObservation;
  segments: readonly Segment[];
  failed: boolean;
}

/** Ways to lead git to another repository that a segment's directory does not show. */
const OTHER_REPOSITORY = /--git-dir\b|\bGIT_DIR=/;

/** The commits that a command made in this repository. */
export async function commitEvents(
  run: CommandRun,
  origin: Origin,
  context: CaptureContext,
): Promise<EventOf<'commit'>[]> {
  const { scrub } = context;
  return (await ownCommits(run, context)).map(({ sha, subject, branch }) => ({
    ...origin,
    id: `commit:${sha.slice(0, 7)}`,
    kind: 'commit',
    sha,
    subject: scrub.text(subject, LIMITS.line),
    branch: scrub.label(branch),
  }));
}

async function ownCommits(run: CommandRun, context: CaptureContext): Promise<PrintedCommit[]> {
  const { seen, segments, failed } = run;
  const { commits } = context;
  const places = committingSegments(segments).map((segment) => placeOf(segment, run, context));
  if (places.length === 0) return [];
  const isAllHere = places.every((place) => place === 'here');

  // An imported session's commits may never have reached this clone, so only doubt needs proof.
  const announced: PrintedCommit[] = [];
  for (const commit of commitsInOutput(seen.output)) {
    if (isAllHere || (await commits.exists(commit.sha))) announced.push(commit);
  }
  if (announced.length > 0 || places.every((place) => place === 'elsewhere')) return announced;
  return commits.madeBy(seen, failed || !isAllHere);
}

function placeOf(segment: Segment, { seen, segments }: CommandRun, { checkouts }: CaptureContext) {
  const { directory, remote } = segment;
  if (directory === undefined || remote || OTHER_REPOSITORY.test(seen.command)) return 'unknown';
  if (!checkouts.holds(directory, seen.cwd)) return 'elsewhere';
  // A repository that was made inside this one may be gone by now.
  return segments.some(makesRepository) ? 'unknown' : 'here';
}

function makesRepository({ program, args }: Segment): boolean {
  return program === 'git' && (args[0] === 'init' || args[0] === 'clone');
}
