/** Decides, by content alone, which edit wrote each line of a file. */
import { checksumOfKey, isTelling } from '../../events/line-key.js';
import { GROUNDS, isInTime, isOwn, needsAmend, type Claim } from './claim.js';
import { effectClaims, scriptClaims, substitutionClaims } from './command-claims.js';
import { patchClaims } from './patch-claims.js';
import { shortClaims } from './short-claims.js';
import type { Arrival, Subject } from './subject.js';
import { linesOf, type Patch, type Writing } from './writings.js';

/** The line before, the one after, and one beyond a line that someone else changed. */
const NEIGHBOURS = [-1, 1, -2];

/** Gives each blank, brace or other short line that is left to a neighbour that wrote such a line. */
function followNeighbours({ arrivals, content }: Subject, links: Map<number, Writing>) {
  const keysByWriting = new Map<Writing, Set<string>>();
  const wrote = (writing: Writing, key: string) => {
    if (writing.kind === 'effect') return writing.checksums.has(checksumOfKey(key));
    if (writing.kind !== 'patch') return false;
    const keys = keysByWriting.get(writing) ?? addedKeys(writing);
    keysByWriting.set(writing, keys);
    return keys.has(key);
  };
  const follow = (position: number) => {
    const key = content.keys[position] ?? '';
    if (links.has(position) || isTelling(key)) return;
    for (const step of NEIGHBOURS) {
      const writing = links.get(position + step);
      const arrival = arrivals.get(position);
      if (!writing || !isInTime(writing, arrival)) continue;
      if (arrival?.by !== arrivals.get(position + step)?.by) continue;
      if (key === '' ? Math.abs(step) > 1 : !wrote(writing, key)) continue;
      links.set(position, writing);
      return;
    }
  };
  const positions = [...arrivals.keys()];
  positions.forEach(follow);
  positions.reverse().forEach(follow);
}

function addedKeys(patch: Patch): Set<string> {
  return new Set(linesOf(patch).flatMap(({ key, isAdded }) => (isAdded ? key : [])));
}

/** By position in the file. */
export type LineLinks = Map<number, Writing>;

export class FileLinker {
  private readonly best = new Map<number, Claim>();
  private readonly telling: number[];
  /** All who committed any of its lines. */
  private readonly anyArrival: Arrival;

  /** `paths` are those of all the files that are linked along with this one. */
  constructor(
    readonly subject: Subject,
    private readonly paths: ReadonlySet<string>,
  ) {
    const { arrivals, content } = subject;
    this.telling = [...arrivals.keys()].filter((at) => isTelling(content.keys[at] ?? ''));
    const authors = new Set([...new Set(arrivals.values())].flatMap((each) => each.authors));
    this.anyArrival = { by: Infinity, authors: [...authors] };
  }

  consider(writings: readonly Writing[]): void {
    if (this.subject.arrivals.size === 0) return;
    for (const claim of writings.flatMap((writing) => this.claimsOf(writing))) {
      const rival = this.best.get(claim.position);
      const arrival = this.subject.arrivals.get(claim.position);
      if (!rival || compare(claim, rival, arrival) < 0) this.best.set(claim.position, claim);
    }
  }

  /** How many telling lines nothing accounts for yet, or only a command that may have reformatted them. */
  countOpen(): number {
    return this.telling.filter(
      (position) => (this.best.get(position)?.grounds ?? 'effect') === 'effect',
    ).length;
  }

  links(): LineLinks {
    const links = new Map([...this.best].map(([position, { writing }]) => [position, writing]));
    followNeighbours(this.subject, links);
    return links;
  }

  private claimsOf(writing: Writing): Claim[] {
    const { subject } = this;
    if (writing.kind === 'effect') return effectClaims(subject, writing);
    if (writing.kind === 'script') return scriptClaims(subject, writing);
    if (writing.kind === 'substitution') return substitutionClaims(subject, writing);
    const mayConcern =
      subject.names.includes(writing.path) ||
      (!this.paths.has(writing.path) && isOwn(writing, this.anyArrival));
    return mayConcern ? [...patchClaims(subject, writing), ...shortClaims(subject, writing)] : [];
  }
}

/** Below zero if `a` has the better claim. */
function compare(a: Claim, b: Claim, arrival: Arrival | undefined): number {
  const [ours, theirs] = [a.writing, b.writing];
  // Each overwrite repeats what the one before it wrote.
  const byTime = a.grounds === 'overwrite' ? ours.time - theirs.time : theirs.time - ours.time;
  // A fork repeats its parent's edits, and the one that ended first is taken for the parent.
  const endOf = ({ record }: Writing) => record.end + record.id;
  return (
    GROUNDS.indexOf(a.grounds) - GROUNDS.indexOf(b.grounds) ||
    Number(needsAmend(ours, arrival)) - Number(needsAmend(theirs, arrival)) ||
    byTime ||
    (endOf(ours) < endOf(theirs) ? -1 : 1)
  );
}
