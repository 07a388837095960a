// Runs the benchmarks in ./benchmarks, or those that are named. docs/performance.md has the method.
import { existsSync, readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { withScratch } from '../support/scratch.js';

const USAGE =
  'npm run bench -- [NAME]... [--sessions N] [--megabytes N] [--rounds N] [--seed N] [--source DIR --from-root DIR]';
const FOLDER = join(import.meta.dirname, 'benchmarks');
const ALL = readdirSync(FOLDER).map((file) => basename(file, '.js'));

function readArguments() {
  const text = { type: 'string' };
  const { values, positionals } = parseArgs({
    options: {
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
  const [sessions, rounds] = [count(values, 'sessions') ?? 10_000, count(values, 'rounds')];
  return {
    names: positionals.length > 0 ? positionals : ALL,
    options: {
      sessions,
      megabytes: count(values, 'megabytes'),
      rounds,
      seed: count(values, 'seed'),
      source,
      fromRoot,
    },
  };
}

function count(values, name) {
  if (values[name] === undefined) return undefined;
  if (!/^[1-9]\d*$/.test(values[name])) throw new Error(`--${name} takes a whole number above 0.`);
  return Number(values[name]);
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
});
