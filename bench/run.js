// Runs the benchmarks in ./benchmarks, or those that are named. docs/measurements.md has the method.
import { existsSync, readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { withScratch } from '../test/support/scratch.js';
import { printGrowth } from './growth.js';

const USAGE =
  'npm run bench -- [NAME]... [--quick|--full] [--sessions N,...] [--syncs N] [--megabytes N,...] [--rounds N] [--seed N] [--source DIR --from-root DIR]';
const FOLDER = join(import.meta.dirname, 'benchmarks');
const ALL = readdirSync(FOLDER).map((file) => basename(file, '.js'));
const USUAL = { sizes: [300, 3000], megabytes: [50], syncs: 60, rounds: 3, names: ALL };
const FULL = { sizes: [1000, 10_000, 100_000], megabytes: [200, 2000], syncs: 831, names: ALL };
const QUICK = {
  ...USUAL,
  sizes: [1000],
  rounds: 5,
  names: ['hook', 'read', 'review', 'search', 'why'],
};

function readArguments() {
  const text = { type: 'string' };
  const { values, positionals } = parseArgs({
    options: {
      quick: { type: 'boolean' },
      full: { type: 'boolean' },
      syncs: text,
      sessions: text,
      megabytes: text,
      rounds: text,
      seed: text,
      source: text,
      'from-root': text,
    },
    allowPositionals: true,
  });
  const unknown = positionals.find((name) => !ALL.includes(name));
  if (unknown) throw new Error(`There is no benchmark "${unknown}". There are: ${ALL.join(', ')}.`);
  const fromRoot = values['from-root'];
  if (!values.source !== !fromRoot) throw new Error('--source and --from-root go together.');
  // npm moves to the project's root, and keeps where it was called from in INIT_CWD.
  const source = values.source && resolve(process.env.INIT_CWD ?? '.', values.source);
  if (source && !existsSync(source)) throw new Error(`${source} does not exist.`);
  const defaults = values.full ? FULL : values.quick ? QUICK : USUAL;
  return {
    names: positionals.length > 0 ? positionals : defaults.names,
    options: {
      sizes: counts(values, 'sessions') ?? defaults.sizes,
      megabytes: counts(values, 'megabytes') ?? defaults.megabytes,
      rounds: count('rounds', values.rounds) ?? defaults.rounds,
      syncs: count('syncs', values.syncs) ?? defaults.syncs,
      seed: count('seed', values.seed),
      source,
      fromRoot,
    },
  };
}

function counts(values, name) {
  const given = values[name]?.split(',').map((text) => count(name, text));
  return given && [...new Set(given)].sort((a, b) => a - b);
}

function count(name, text) {
  if (text === undefined) return undefined;
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`--${name} takes a whole number above 0.`);
  return Number(text);
}

let request;
try {
  request = readArguments();
} catch (error) {
  console.error(`${error.message}\nUsage: ${USAGE}`);
  process.exit(2);
}

await withScratch(async (scratch) => {
  const git = scratch.repo('version').git('--version').trim();
  console.log(`Node ${process.version}, ${git}, ${cpus().length} cores of ${cpus()[0]?.model}`);
  for (const name of request.names) {
    const { default: benchmark } = await import(`./benchmarks/${name}.js`);
    await benchmark(scratch, request.options);
  }
  printGrowth();
});
