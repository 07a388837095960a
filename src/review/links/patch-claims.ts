/** Which lines of a file a patch accounts for. */
import { committedNext, isInTime, isOwn, type Claim } from './claim.js';
import { place, type Placement, type Stretch } from './place.js';
import type { Subject } from './subject.js';
import { linesOf, removedBy, type Patch, type PatchLine } from './writings.js';

type Placements = Map<PatchLine, Placement>;

/** So many telling lines in a row are no coincidence. */
const ENOUGH_LINES = 3;
/** Without its context, a patch must have left this share of its lines, or a longer stretch. */
const ENOUGH_SHARE = 0.6;
const ENOUGH_LINES_ALONE = 6;
/** A piece that later edits cut off lies within so many lines of the rest. */
const NEARBY_LINES = 12;

export function patchClaims(subject: Subject, patch: Patch): Claim[] {
  const lines = linesOf(patch);
  const placements = place(lines, subject.content);
  if (placements.size === 0) return [];
  const share = tellingAdded([...placements.keys()]) / Math.max(1, tellingAdded(lines));
  const stretches = [...new Set([...placements.values()].map(({ stretch }) => stretch))];
  const sure = stretches.filter((stretch) => isSure(stretch, share));
  if (!subject.names.includes(patch.path) && !hasMoved(subject, patch, sure, share)) return [];

  const isCredible = (stretch: Stretch) => {
    if (sure.some((other) => areNear(subject, stretch, other))) return true;
    const position = subject.content.lineAt(stretch.offset + lengthOfContext(stretch));
    const hasOwnWord = isOwn(patch, subject.arrivals.get(position)) || !lines.some(isAnchor);
    return share === 1 && hasOwnWord;
  };
  const credible = new Set([...sure, ...stretches.filter(isCredible)]);
  dropThoseInBase(subject, patch, lines, placements);

  const claims = [...placements].flatMap(([line, { offset, stretch }]): Claim[] => {
    if (!credible.has(stretch)) return [];
    const strength = sure.includes(stretch) ? 'surroundings' : 'few-lines';
    const grounds = patch.overwrites ? 'overwrite' : strength;
    return positionsOf(subject, line, offset, stretch)
      .filter((position) => isInTime(patch, subject.arrivals.get(position)))
      .map((position) => ({ position, writing: patch, grounds }));
  });
  if (!patch.overwrites || subject.base?.lacksFile) return claims;
  const positions = claims.map(({ position }) => position);
  const next = new Set(committedNext(subject, patch, positions));
  return claims.filter(({ position }) => next.has(position));
}

function tellingAdded(lines: readonly PatchLine[]): number {
  return lines.filter(({ isAdded, isTelling }) => isAdded && isTelling).length;
}

function isAnchor({ isAdded, isTelling }: PatchLine): boolean {
  return isTelling && !isAdded;
}

/** Up to the first added line. */
function lengthOfContext({ lines }: Stretch): number {
  const first = lines.findIndex(({ isAdded }) => isAdded);
  return lines.slice(0, first).reduce((sum, { key }) => sum + key.length, 0);
}

function isSure({ lines, weight }: Stretch, share: number): boolean {
  if (weight >= ENOUGH_LINES_ALONE) return true;
  if (lines.some(isAnchor)) return tellingAdded(lines) > 0 || weight >= ENOUGH_LINES;
  return weight >= ENOUGH_LINES && share >= ENOUGH_SHARE;
}

/** A file may be moved before it is first committed, or on main while a branch changes it. */
function hasMoved({ base }: Subject, patch: Patch, sure: readonly Stretch[], share: number) {
  const long = sure.filter(({ weight }) => weight >= ENOUGH_LINES);
  if (share < ENOUGH_SHARE || long.length === 0) return false;
  if (base?.lacksFile) return patch.time > base.time;
  return long.some(({ lines }) => lines.some(isAnchor));
}

function areNear({ content }: Subject, a: Stretch, b: Stretch): boolean {
  const [first, second] = a.offset < b.offset ? [a, b] : [b, a];
  const end = content.lineAt(first.end);
  return content.lineAt(second.offset) - end <= NEARBY_LINES;
}

/** What a diff's base already had from this patch, the diff only moves, re-wraps or copies. */
function dropThoseInBase(
  { base }: Subject,
  patch: Patch,
  lines: readonly PatchLine[],
  now: Placements,
) {
  if (!base) return;
  const rewritten = patch.time > base.time ? removedBy(patch) : '';
  for (const [line, { stretch }] of place(lines, base.content)) {
    const weightNow = now.get(line)?.stretch.weight ?? 0;
    const wasThere = stretch.weight >= (patch.overwrites ? 2 : weightNow);
    if (wasThere && !rewritten.includes(line.key)) now.delete(line);
  }
}

/** The file's lines that hold a part of this one, and nothing that the patch lacks. */
function positionsOf({ content }: Subject, line: PatchLine, offset: number, stretch: Stretch) {
  const positions: number[] = [];
  const end = offset + line.key.length;
  for (let position = content.lineAt(offset); content.startOf(position) < end; position++) {
    const isWithin =
      content.startOf(position) >= stretch.offset && content.startOf(position + 1) <= stretch.end;
    if (isWithin) positions.push(position);
  }
  return positions;
}
