/** What a mistake cost: the agent's work from each failure until it had got past it. */
import type { Sighting } from '../../analysis/mistakes/sighting.js';
import type { SessionEvent } from '../../events/schema.js';
import { costOfBranch } from '../cost/branch.js';
import type { PriceList } from '../cost/prices.js';
import { sumOf } from '../counting.js';
import { stepsOf } from '../retro/effort.js';

export interface Setback {
  minutes: number;
  usd: number;
  estimatedUsd: number;
}

/** A pass that comes later than this follows other work as well. */
const MOST_STEPS = 20;

/** For sightings in one session. Time that two of them share counts once. */
export function setbackOf(
  sightings: readonly Sighting[],
  events: readonly SessionEvent[],
  prices: PriceList,
): Setback {
  const steps = stepsOf(events);
  const spans = sightings.flatMap((sighting) => spanOf(sighting, events, steps) ?? []);
  const isLost = ({ at, subagent }: SessionEvent) =>
    spans.some((span) => span.subagent === subagent && at > span.from && at <= span.to);
  const lost = steps.filter(({ event }) => isLost(event));
  const cost = costOfBranch(events.filter(isLost), prices);
  return {
    minutes: sumOf(lost, ({ ms }) => ms) / 60_000,
    usd: cost?.totalUsd ?? 0,
    estimatedUsd: cost?.estimatedUsd ?? 0,
  };
}

/** Until the same call passes in that turn. Where it does not, only the next step counts. */
function spanOf(
  { event: id, call }: Sighting,
  events: readonly SessionEvent[],
  steps: readonly { event: SessionEvent }[],
) {
  const failure = events.find((event) => event.id === id);
  if (!failure) return undefined;
  const { at: from, subagent } = failure;
  const follows = (event: SessionEvent) => event.at > from && event.subagent === subagent;
  const nextPrompt = events.find((event) => event.kind === 'prompt' && follows(event));
  const following = steps
    .map(({ event }) => event)
    .filter((event) => follows(event) && (!nextPrompt || event.at < nextPrompt.at))
    .slice(0, MOST_STEPS);
  const pass = following.find(
    (event) => call && event.kind === 'command' && !event.failed && event.command.includes(call),
  );
  const end = pass ?? following[0];
  return end && { from, to: end.at, subagent };
}

export function sumOfSetbacks(setbacks: readonly Setback[]): Setback {
  const total = (field: keyof Setback) => sumOf(setbacks, (each) => each[field]);
  return { minutes: total('minutes'), usd: total('usd'), estimatedUsd: total('estimatedUsd') };
}
