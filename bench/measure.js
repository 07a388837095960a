import { join } from 'node:path';

const PEAK_MEMORY = join(import.meta.dirname, 'peak-memory.cjs');
/** The shell's clock counts the CPU time of children too, which Node cannot ask for. */
const TIMED = `TIMEFORMAT=$'\\n%3R %3U %3S'; time "$@"`;

/**
 * Runs the contenders in turn, round after round, so that a busy machine slows them alike, and
 * returns each one's medians. A first, untimed round warms the caches and measures memory.
 *
 * A contender has a `name` and `prepare(round)`, which is not timed. That returns the `repo` to run
 * in and Node's `args`, and optionally an `input`, a `check` of what was printed, and a `program`
 * to run in Node's place, whose memory is not measured. Its other fields pass into its result.
 */
export async function race(contenders, rounds) {
  const first = await runOnce(contenders);
  const samples = contenders.map(() => []);
  for (let round = 1; round <= rounds; round++) {
    for (let turn = 0; turn < contenders.length; turn++) {
      const position = (round + turn) % contenders.length;
      samples[position].push(timesIn(execute(await contenders[position].prepare(round), [])));
    }
  }
  return first.map((result, position) => ({
    ...result,
    wallMs: median(samples[position].map(({ wallMs }) => wallMs)),
    cpuMs: median(samples[position].map(({ cpuMs }) => cpuMs)),
  }));
}

/** Each contender, with the times and the peak memory of one run. */
export async function runOnce(contenders) {
  const results = [];
  for (const contender of contenders) {
    const run = await contender.prepare(0);
    const stderr = execute(run, run.program ? [] : ['--require', PEAK_MEMORY]);
    const peakBytes = run.program ? undefined : peakBytesIn(stderr);
    results.push({ ...contender, ...timesIn(stderr), peakBytes });
  }
  return results;
}

/** The least that any Node program costs. */
export function emptyNode(repo) {
  return { name: 'node -e 0', prepare: () => ({ repo, args: ['-e', '0'] }) };
}

function timesIn(stderr) {
  const lastLine = stderr.trimEnd().split('\n').at(-1);
  const [wall, user, system] = lastLine.split(' ').map((seconds) => Number(seconds) * 1000);
  return { wallMs: wall, cpuMs: user + system };
}

function peakBytesIn(stderr) {
  return Number(/^peak-memory (\d+)$/m.exec(stderr)[1]) * 1024;
}

function execute({ repo, program = process.execPath, args, input = '', check }, nodeFlags) {
  const command = ['-c', TIMED, 'bash', program, ...nodeFlags, ...args];
  // Given a socket as its input, bash would otherwise take itself for a remote shell.
  const { status, stdout, stderr } = repo.exec('bash', ['--norc', ...command], { input });
  if (status !== 0)
    throw new Error(`${program} ${args.join(' ')} exited with ${status}:\n${stderr}`);
  check?.(stdout);
  return stderr;
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}
