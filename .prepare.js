// npm runs this before it packs or links the package, and twice when it installs from a git URL.
import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const root = import.meta.dirname;
const { env } = process;

/** Standard output stays empty, since `npm pack --silent` prints the file's name there. */
function node(script, ...args) {
  execFileSync(process.execPath, [script, ...args], { cwd: root, stdio: ['ignore', 2, 2] });
}

/**
 * To prepare a git URL, npm starts a second `npm install` in a temporary clone. Under --global that
 * one inherits the flag (npm/cli#8440): it installs no build tools, and replaces the folder that the
 * first is about to fill with a link to the clone. This finds that link.
 *
 * Whatever was in that folder is lost. So package.json bundles one small dependency, which makes npm
 * unpack this package before its other dependencies, and not at the same time.
 */
function linkToTemporaryClone() {
  if (!env._PACOTE_NO_PREPARE_ || !env.npm_config_global_prefix) return undefined;
  const lib = process.platform === 'win32' ? '' : 'lib';
  const path = join(env.npm_config_global_prefix, lib, 'node_modules', env.npm_package_name);
  const isLink = existsSync(path) && lstatSync(path).isSymbolicLink();
  return isLink && realpathSync(path) === realpathSync(root) ? path : undefined;
}

const link = linkToTemporaryClone();
if (link) {
  unlinkSync(link);
  mkdirSync(link);
}

if (!existsSync(join(root, 'node_modules', 'esbuild'))) {
  const here = ['--global=false', '--location=project', `--prefix=${root}`, '--dry-run=false'];
  const tools = ['--include=dev', '--include=optional', '--ignore-scripts'];
  node(env.npm_execpath, 'ci', ...here, ...tools, '--no-audit', '--no-fund');
}

// After the link, npm runs this once more to pack the clone.
if (!link) {
  node(join(root, '.build.js'));
  node(join(root, 'node_modules', 'typescript', 'bin', 'tsc'), '--noCheck');
}
