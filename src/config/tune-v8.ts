import type * as V8 from 'node:v8';

/** They run much code for a short while. For a `list`, tuning would cost more than it saves. */
const BUSY_COMMANDS = ['background', 'flush', 'import', 'review', 'sync', 'why'];

/** Node's own modules lose their compiled code once a flag has changed, so these go first. */
const MODULES = ['node:child_process', 'node:crypto', 'node:fs/promises', 'node:os', 'node:tty'];

const FLAGS = [
  // Fifteen times the default, which optimises hundreds of functions that are then hardly used.
  '--interrupt-budget=1000000',
  // Otherwise each pattern is compiled for an interpreter first, and again at its second use.
  '--no-regexp-tier-up',
];

/** Call it before loading a bundle, since a code cache holds for one set of flags. */
export function tuneV8(command: string, load: NodeJS.Require): void {
  // V8 complains of a flag that it lacks, and its flags change from one version to the next.
  if (!BUSY_COMMANDS.includes(command) || !process.versions.node.startsWith('20.')) return;
  for (const name of MODULES) load(name);
  (load('node:v8') as typeof V8).setFlagsFromString(FLAGS.join(' '));
}
