// Bundles the program into the folder given, or dist/. Start-up time is why it is bundled at all.
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { build, transform } from 'esbuild';

const root = import.meta.dirname;
const outdir = resolve(process.argv[2] ?? join(root, 'dist'));
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

// Everyday commands load these. The other dependencies are loaded from node_modules, on demand.
const BUNDLED = ['clipanion', 'diff', 'picocolors', 'picomatch', 'unbash', 'yaml', 'zod'];

const shared = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'node20',
  external: Object.keys(manifest.dependencies).filter((name) => !BUNDLED.includes(name)),
  define: { PACKAGE_VERSION: JSON.stringify(manifest.version) },
  logLevel: 'warning',
};

const commandLineOnDemand = {
  name: 'command-line-on-demand',
  setup(bundler) {
    bundler.onResolve({ filter: /\/cli\/main\.js$/ }, () => ({
      path: './cli/main.cjs',
      external: true,
    }));
  },
};

function licenceNotices(inputs) {
  const folders = inputs.flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  return [...new Set(folders)].sort().map((relative) => {
    const folder = join(root, relative);
    const { name, version, license } = JSON.parse(
      readFileSync(join(folder, 'package.json'), 'utf8'),
    );
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    const text = file ? readFileSync(join(folder, file), 'utf8') : '';
    return `${name} ${version} (${license})\n\n${text}`;
  });
}

if (existsSync(join(outdir, 'backstory.cjs'))) rmSync(outdir, { recursive: true });

// CommonJS starts a quarter faster than a module does, and hooks run on every tool call.
await build({
  ...shared,
  entryPoints: ['src/hook/entry.ts'],
  outfile: join(outdir, 'backstory.cjs'),
  format: 'cjs',
  banner: { js: '#!/usr/bin/env node' },
  plugins: [commandLineOnDemand],
  supported: { 'dynamic-import': false },
});

chmodSync(join(outdir, 'backstory.cjs'), 0o755);

const inChunks = {
  ...shared,
  format: 'esm',
  splitting: true,
  mainFields: ['module', 'main'],
  metafile: true,
};

// Node's module loader would take a quarter of a short command's time. esbuild splits only modules,
// so the chunks become CommonJS afterwards. A dependency that is neither bundled nor CommonJS must
// therefore be loaded with import().
const commandLine = await build({
  ...inChunks,
  entryPoints: ['src/cli/main.ts'],
  outdir: join(outdir, 'cli'),
  outExtension: { '.js': '.cjs' },
  write: false,
});

mkdirSync(join(outdir, 'cli'));
for (const { path, text } of commandLine.outputFiles) {
  const requiring = text.replace(/\bimport\(("\.\/[^"]+\.cjs")\)/g, 'Promise.resolve(require($1))');
  const options = { format: 'cjs', target: shared.target, banner: '"use strict";' };
  writeFileSync(path, (await transform(requiring, options)).code);
}

const library = await build({
  ...inChunks,
  entryPoints: ['src/index.ts'],
  outdir,
  chunkNames: 'chunks/[name]-[hash]',
  // Some bundled packages are CommonJS and require Node's own modules.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
});

const notices = licenceNotices(
  [commandLine, library].flatMap(({ metafile }) => Object.keys(metafile.inputs)),
);
writeFileSync(join(outdir, 'THIRD-PARTY-LICENCES.txt'), notices.join('\n\n'));
