// Bundles the program into the folder given, or dist/. Start-up time is why it is bundled at all.
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';

const root = import.meta.dirname;
const outdir = resolve(process.argv[2] ?? join(root, 'dist'));
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

// Everyday commands load these. The other dependencies are loaded from node_modules, on demand.
const BUNDLED = [
  'clipanion',
  'diff',
  'marked',
  'picocolors',
  'smol-toml',
  'stemmer',
  '@clack/prompts',
  'unbash',
  'yaml',
  'zod',
];

function hashOf(seed, folders) {
  const hash = createHash('sha256').update(seed);
  for (const folder of folders) {
    for (const name of readdirSync(join(root, folder), { recursive: true }).sort()) {
      if (/\.tsx?$/.test(name)) hash.update(readFileSync(join(root, folder, name)));
    }
  }
  return hash.digest('hex');
}

/** Caches are keyed on this, since two builds of one version may derive different things. */
const buildId = () =>
  `${manifest.version}-${hashOf(JSON.stringify(manifest), ['src']).slice(0, 12)}`;

/** Stored summaries name the analysis that made them, so that a changed one derives them again. */
const analysisId = () => hashOf('', ['src/analysis', 'src/shell']).slice(0, 8);

const shared = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'node20',
  external: Object.keys(manifest.dependencies).filter((name) => !BUNDLED.includes(name)),
  define: {
    PACKAGE_VERSION: JSON.stringify(manifest.version),
    BUILD_ID: JSON.stringify(buildId()),
    ANALYSIS_ID: JSON.stringify(analysisId()),
  },
  mainFields: ['module', 'main'],
  metafile: true,
  logLevel: 'warning',
};

// Some bundled packages are CommonJS and require Node's own modules.
const REQUIRE_IN_A_MODULE =
  "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);";

/** A plugin that puts `contents` in place of each import that fits `filter`. */
function replacing(filter, contents) {
  const namespace = filter.source;
  return {
    name: 'replacing',
    setup(bundler) {
      bundler.onResolve({ filter }, ({ path }) => ({ path, namespace }));
      bundler.onLoad({ filter: /./, namespace }, () => ({ contents }));
    },
  };
}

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

// CommonJS starts a quarter faster than a module does. Every import() becomes a require(), so a
// dependency that is not CommonJS must be bundled.
const program = { ...shared, format: 'cjs', supported: { 'dynamic-import': false } };

await build({
  ...program,
  entryPoints: ['src/main.ts'],
  outfile: join(outdir, 'backstory.cjs'),
  banner: { js: '#!/usr/bin/env node' },
  // Every hook parses all of it.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
});

/** A bundle for src/config/load-bundle.ts: one function, in ASCII. */
async function buildLoadable(entry, name, options) {
  const result = await build({
    ...program,
    entryPoints: [entry],
    // Names stay, for stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    // The escapes that are added below would change a String.raw template.
    supported: { ...program.supported, 'template-literal': false },
    write: false,
    ...options,
  });
  // esbuild leaves other characters in regular expressions.
  const ascii = result.outputFiles[0].text.replace(
    /[\u0080-\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  writeFileSync(join(outdir, name), `(function (module, require, __dirname) {${ascii}\n})`);
  return result;
}

// Every hook runs this, from the code cache.
await buildLoadable('src/hook/log.ts', 'hook.cjs');

// Guards need the shell parser, but only for the few commands that may break one.
await buildLoadable('src/memory/recall/shell-action.ts', 'shell-action.cjs');

// Only the prompt hook matches a prompt, by its words or with a model.
await buildLoadable('src/memory/recall/for-prompt.ts', 'for-prompt.cjs');

// Only the prompt hook weighs a person's words.
await buildLoadable('src/analysis/corrections/likely.ts', 'corrections.cjs');

// A session's start, and the first hook after memory changed, open the store.
await buildLoadable('src/hook/slow-work.ts', 'slow-work.cjs');

chmodSync(join(outdir, 'backstory.cjs'), 0o755);

// ink is a module that awaits as it loads, which CommonJS cannot hold. It knows only of screens.
const terminal = await build({
  ...shared,
  format: 'esm',
  entryPoints: ['src/ui/terminal/show.tsx'],
  outfile: join(outdir, 'terminal.mjs'),
  minify: true,
  define: { 'process.env.NODE_ENV': '"production"' },
  banner: { js: REQUIRE_IN_A_MODULE },
  plugins: [
    replacing(/^\.\/devtools\.js$/, ''),
    // With CI set, ink would draw nothing until it ends. We run it only on a terminal.
    replacing(/^is-in-ci$/, 'export default false;'),
  ],
});
writeFileSync(
  join(outdir, 'terminal.cjs'),
  "exports.show = async (...all) => (await import('./terminal.mjs')).show(...all);\n",
);

// What `report` puts into its page.
const page = await build({
  absWorkingDir: root,
  bundle: true,
  minify: true,
  target: 'es2022',
  entryPoints: ['src/ui/page/main.tsx', 'src/ui/page/page.css'],
  entryNames: 'page',
  outdir,
  metafile: true,
  logLevel: 'warning',
});

// One file, for one code cache. What only import() reaches is still not run until it is asked for.
const commandLine = await buildLoadable('src/cli/main.ts', 'cli.cjs', {
  external: [...program.external, './page.js', './page.css', './terminal.cjs'],
  plugins: [replacing(/\/terminal\/show\.js$/, "export { show } from './terminal.cjs';")],
});

const library = await build({
  ...shared,
  format: 'esm',
  splitting: true,
  entryPoints: ['src/index.ts'],
  outdir,
  chunkNames: 'chunks/[name]-[hash]',
  banner: { js: REQUIRE_IN_A_MODULE },
});

const notices = licenceNotices(
  [commandLine, library, terminal, page].flatMap(({ metafile }) => Object.keys(metafile.inputs)),
);
writeFileSync(join(outdir, 'THIRD-PARTY-LICENCES.txt'), notices.join('\n\n'));
