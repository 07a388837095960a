/** What a diff cannot show, quoted from the sessions with no model. */
import type { Coverage } from '../evidence/coverage.js';
import type { Evidence } from '../evidence/evidence.js';
import { choicesIn, plansIn, requestsIn } from './asked.js';
import { abandonedIn, caveatsIn } from './loose-ends.js';
import { type Proof, proofIn } from './proof.js';
import type { Told } from './told.js';

export interface Story {
  asked: Told[];
  /** Each plan's title, with its first steps as `context`. */
  plans: Told[];
  /** The person's corrections and answers, with the agent's question as `context`. */
  choices: Told[];
  /** Work that was taken back, with what was said just before as `context`. */
  abandoned: Told[];
  /** What the agent said is unfinished, skipped or uncertain. */
  caveats: Told[];
  checks: Proof[];
  /** Most lines first. `ranges` are the largest few, as "12-40". */
  unexplained: { path: string; lines: number; ranges: string[] }[];
}

/** A line or two are a touch-up, or a miss of the links. */
const FEWEST_UNEXPLAINED = 3;
const MOST_RANGES = 3;
/** Blank and common lines lie between those of one stretch. */
const WIDEST_GAP = 4;

export function storyOf(evidence: Evidence, { unexplained }: Coverage): Story {
  const choices = choicesIn(evidence);
  const asked = requestsIn(evidence);
  return {
    asked,
    plans: plansIn(evidence),
    choices: choices.filter(({ event }) => !asked.some((each) => each.event === event)),
    abandoned: abandonedIn(evidence),
    caveats: caveatsIn(evidence),
    checks: proofIn(evidence),
    unexplained: (evidence.sessions.length > 0 ? unexplained : [])
      .filter(
        ({ file, positions }) => positions.length >= FEWEST_UNEXPLAINED || file.links.size === 0,
      )
      .map(({ file, positions }) => ({
        path: file.path,
        lines: positions.length,
        ranges: rangesOf(positions),
      })),
  };
}

function rangesOf(positions: readonly number[]): string[] {
  const stretches: { first: number; last: number }[] = [];
  for (const line of positions.map((position) => position + 1)) {
    const open = stretches.at(-1);
    if (open && line - open.last <= WIDEST_GAP) open.last = line;
    else stretches.push({ first: line, last: line });
  }
  return stretches
    .toSorted((a, b) => b.last - b.first - (a.last - a.first))
    .slice(0, MOST_RANGES)
    .sort((a, b) => a.first - b.first)
    .map(({ first, last }) => (first === last ? `${first}` : `${first}-${last}`));
}
