import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..', '..');

/** Builds the program for this run alone, in a place from which it finds node_modules. */
export default function setup(project) {
  const cache = join(root, 'node_modules', '.cache');
  mkdirSync(cache, { recursive: true });
  const folder = mkdtempSync(join(cache, 'backstory-'));
  const dist = join(folder, 'dist');
  execFileSync(process.execPath, [join(root, '.build.js'), dist], { stdio: 'inherit' });
  copyFileSync(join(root, 'package.json'), join(folder, 'package.json'));
  project.provide('dist', dist);
  return () => rmSync(folder, { recursive: true, force: true });
}
