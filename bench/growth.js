// Races the same work at several sizes of store, and keeps how it grew for the closing table.
import { emptyNode, race, runOnce } from './measure.js';
import { megabytes, number, printRace, printTable, verdict } from './report.js';

/** How much slower the work may get: in all where it is flat, and for each session where linear. */
const ALLOWANCE = 1.5;
const LIMITS = { flat: () => ALLOWANCE, linear: (factor) => ALLOWANCE * factor };

const grown = [];

/**
 * `contendersAt(size)` gives the same names at each size. A contender's `growth` is its target:
 * flat, linear or none. Without `rounds`, each is run only once, as suits work that takes minutes.
 */
export async function raceSizes(title, { scratch, sizes, rounds }, contendersAt) {
  const bySize = sizes.map((size) => contendersAt(size).map((each) => ({ ...each, size })));
  const contenders = bySize[0].flatMap((_, position) => bySize.map((all) => all[position]));
  const baseline = emptyNode(scratch.repo('idle'));
  const results = rounds
    ? await race([baseline, ...contenders], rounds)
    : [...(await race([baseline], 11)), ...(await runOnce(contenders))];

  printRace(title, results.map(withSizeInName));
  const at = (size) => results.filter((result) => result.size === size);
  if (sizes.length < 2) return;
  const [smaller, larger] = sizes.slice(-2).map(at);
  grown.push(...smaller.map((from, position) => ({ from, to: larger[position] })));
}

function withSizeInName(result) {
  return result.size ? { ...result, name: `${result.name}, at ${number(result.size)}` } : result;
}

/** Judged by CPU time, which others' load disturbs least. */
export function printGrowth() {
  if (grown.length === 0) return;
  const rows = grown.map(({ from, to }) => {
    const cpuGrowth = to.cpuMs / from.cpuMs;
    const limit = LIMITS[to.growth]?.(to.size / from.size);
    return [
      to.name,
      `${(to.wallMs / from.wallMs).toFixed(2)}x`,
      `${cpuGrowth.toFixed(2)}x`,
      to.peakBytes ? `${megabytes(from.peakBytes)} to ${megabytes(to.peakBytes)}` : '',
      limit ? verdict(`${to.growth}, at most ${number(limit)}x`, cpuGrowth <= limit) : '',
    ];
  });
  const [{ from, to }] = grown;
  printTable(`Growth from ${number(from.size)} to ${number(to.size)} sessions`, [
    ['', 'wall', 'CPU', 'memory'],
    ...rows,
  ]);
}
