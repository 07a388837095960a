/** Which files git reads its settings from, so that a hook can see a change without starting git. */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { changeMark, readIfPresent, writeIfPossible } from '../base/private-files.js';
import { locateCheckout } from './locate.js';

export interface Place {
  commonDir: string;
  workTree: string | undefined;
}

const LOCATING_VARIABLE = /^(?:GIT_CONFIG|XDG_CONFIG_HOME$)/;
const LEADS_FURTHER = /\[include|worktreeconfig/i;
const INCLUDE = /^include(?:if\..*)?\.path$/s;

/** In a list that all checkouts share, one file a line. */
function listPath({ commonDir }: Place): string {
  return join(commonDir, 'backstory', 'cache', 'git-config-files');
}

function listedFiles(place: Place): string[] {
  // Most clones have no list, and an exception is dear in a hook.
  if (!existsSync(listPath(place))) return [];
  return (readIfPresent(listPath(place)) ?? '').split('\n').filter((path) => path !== '');
}

export function inUserGitFolder(name: string): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', name);
}

/** Git reads these as soon as they exist. */
function usualFiles({ commonDir }: Place): string[] {
  const { GIT_CONFIG_SYSTEM, GIT_CONFIG_GLOBAL } = process.env;
  const global = [inUserGitFolder('config'), join(homedir(), '.gitconfig')];
  return [
    GIT_CONFIG_SYSTEM || '/etc/gitconfig',
    ...(GIT_CONFIG_GLOBAL ? [GIT_CONFIG_GLOBAL] : global),
    join(commonDir, 'config'),
  ];
}

/** All that git's settings depend on, as of the last `readConfigFiles`. It may quote a variable. */
export function configState(place: Place): string {
  const variables = Object.keys(process.env).filter((name) => LOCATING_VARIABLE.test(name));
  return [
    ...[...usualFiles(place), ...listedFiles(place)].map(changeMark),
    ...variables.sort().map((name) => `${name}=${process.env[name] ?? ''}`),
  ].join(' ');
}

/** False only when no setting can have one of these words in its name, which spares asking git. */
export function mayHaveSetting(place: Place, words: RegExp): boolean {
  const { GIT_CONFIG_COUNT, GIT_CONFIG_PARAMETERS } = process.env;
  if (GIT_CONFIG_COUNT ?? GIT_CONFIG_PARAMETERS) return true;
  return [...usualFiles(place), ...listedFiles(place)].some((path) => {
    try {
      const text = readIfPresent(path) ?? '';
      return words.test(text) || LEADS_FURTHER.test(text);
    } catch {
      return true;
    }
  });
}

/** Asks git for its settings, and notes the files that they came from or may come from. */
export async function readConfigFiles(place: Place): Promise<[name: string, value: string][]> {
  const { git } = await import('./run.js');
  const directory = place.workTree ?? place.commonDir;
  const gitDirectory = locateCheckout(directory)?.gitDirectory ?? place.commonDir;
  const fields = (await git(directory, ['config', '--list', '--show-origin', '-z'])).split('\0');

  const known = listedFiles(place);
  const files = new Set(known);
  const settings: [string, string][] = [];
  for (let position = 0; position + 1 < fields.length; position += 2) {
    const [origin = '', entry = ''] = fields.slice(position, position + 2);
    const [name = '', ...lines] = entry.split('\n');
    const value = lines.join('\n');
    settings.push([name, value]);
    const file = origin.startsWith('file:') && resolve(directory, origin.slice('file:'.length));
    if (file) files.add(file);
    if (INCLUDE.test(name)) files.add(resolve(dirname(file || directory), withHome(value)));
    if (name.startsWith('includeif.onbranch:')) files.add(join(gitDirectory, 'HEAD'));
    if (name === 'extensions.worktreeconfig') files.add(join(gitDirectory, 'config.worktree'));
  }
  for (const usual of usualFiles(place)) files.delete(usual);
  if ([...files].join() !== known.join()) writeIfPossible(listPath(place), [...files].join('\n'));
  return settings;
}

export function withHome(path: string): string {
  return path.replace(/^~(?=\/|$)/, () => homedir());
}
